import { and, eq } from 'drizzle-orm';
import { inOrg, type Tx } from '@/db/in-org';
import { tokens } from '@/db/schema/accounts';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { announceAccessChange } from '@/lib/host/access/changes';
import { record } from '@/lib/host/audit/record';
import { authoriseRole } from '@/lib/host/members/guards';
import { loadMember } from '@/lib/host/members/view';
import { parseId } from '@/lib/host/paging';
import { notFound } from '@/lib/platform/errors';

async function revoke(tx: Tx, actor: Actor, holder: Pick<Actor, 'memberId' | 'email'>, id: string): Promise<void> {
  const [token] = await tx
    .delete(tokens)
    .where(and(eq(tokens.id, parseId(id, 'token')), eq(tokens.memberId, holder.memberId)))
    .returning({ id: tokens.id, name: tokens.name, scopes: tokens.scopes });
  if (!token) throw notFound('token');
  const before = { ...token, holder: holder.email };
  await record(tx, { type: 'token.revoked', subject: token.id, actor, payload: { before } });
  announceAccessChange(tx, holder.memberId);
}

export async function revokeToken(actor: Actor, id: string): Promise<void> {
  authorise(actor, 'self');
  await inOrg(actor.orgId, (tx) => revoke(tx, actor, actor, id));
}

export async function revokeMemberToken(actor: Actor, memberId: string, id: string): Promise<void> {
  authorise(actor, 'console:write');
  await inOrg(actor.orgId, async (tx) => {
    const member = await loadMember(tx, memberId);
    authoriseRole(actor, member.role);
    await revoke(tx, actor, { memberId: member.id, email: member.email }, id);
  });
}
