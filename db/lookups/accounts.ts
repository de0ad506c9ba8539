import { and, eq, isNull } from 'drizzle-orm';
import { asOwner } from '../connection';
import { members, type ROLES, tokens } from '../schema/accounts';
import { orgs } from '../schema/orgs';

export type Account = {
  orgId: string;
  orgSlug: string;
  memberId: string;
  email: string;
  name: string | null;
  role: (typeof ROLES)[number];
  groups: string[];
  operator: boolean;
};

export async function accountByToken(hash: string): Promise<Account | undefined> {
  const [account] = await asOwner()
    .select({
      orgId: orgs.id,
      orgSlug: orgs.slug,
      memberId: members.id,
      email: members.email,
      name: members.name,
      role: members.role,
      groups: members.groups,
      operator: members.operator,
    })
    .from(tokens)
    .innerJoin(members, and(eq(members.orgId, tokens.orgId), eq(members.id, tokens.memberId)))
    .innerJoin(orgs, eq(orgs.id, tokens.orgId))
    .where(and(eq(tokens.hash, hash), isNull(members.deactivatedAt), isNull(orgs.suspendedAt)));
  return account;
}
