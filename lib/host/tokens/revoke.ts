import { and, eq } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { tokens } from '@/db/schema/accounts';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { announceAccessChange } from '@/lib/host/access/changes';
import { record } from '@/lib/host/audit/record';
import { parseId } from '@/lib/host/paging';
import { notFound } from '@/lib/platform/errors';

export async function revokeToken(actor: Actor, id: string): Promise<void> {
  authorise(actor, 'self');
  const mine = and(eq(tokens.id, parseId(id, 'token')), eq(tokens.memberId, actor.memberId));
  await inOrg(actor.orgId, async (tx) => {
    const [before] = await tx
      .delete(tokens)
      .where(mine)
      .returning({ id: tokens.id, name: tokens.name, scopes: tokens.scopes });
    if (!before) throw notFound('token');
    await record(tx, { type: 'token.revoked', subject: before.id, actor, payload: { before } });
    announceAccessChange(tx, actor.memberId);
  });
}
