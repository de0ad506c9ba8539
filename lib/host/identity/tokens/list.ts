import { eq } from 'drizzle-orm';
import { inOrg, type Tx } from '@/db/in-org';
import { tokens } from '@/db/schema/accounts';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, newestFirst, type Page } from '@/lib/host/base/paging';
import { parse } from '@/lib/platform/errors';
import { loadMember } from '../members/view';

const { id, name, ending, scopes, createdAt, expiresAt, lastUsedAt } = tokens;
export const tokenView = { id, name, ending, scopes, createdAt, expiresAt, lastUsedAt };
export type TokenView = Pick<typeof tokens.$inferSelect, keyof typeof tokenView>;

async function tokensOf(tx: Tx, memberId: string, query: unknown): Promise<Page<TokenView>> {
  const page = parse(IdPageQuery, query);
  return newestFirst(tx.select(tokenView).from(tokens), id, page, eq(tokens.memberId, memberId));
}

export async function listTokens(actor: Actor, query: unknown): Promise<Page<TokenView>> {
  authorise(actor, 'self');
  return inOrg(actor.orgId, (tx) => tokensOf(tx, actor.memberId, query));
}

export async function listMemberTokens(actor: Actor, memberId: string, query: unknown): Promise<Page<TokenView>> {
  authorise(actor, 'console:read');
  return inOrg(actor.orgId, async (tx) => tokensOf(tx, (await loadMember(tx, memberId)).id, query));
}
