import { and, desc, eq, lt } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { tokens } from '@/db/schema/accounts';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { type Page, PageQuery, pageOf, parseId } from '@/lib/host/paging';
import { parse } from '@/lib/platform/errors';

const { id, name, ending, scopes, createdAt, expiresAt, lastUsedAt } = tokens;
export const tokenView = { id, name, ending, scopes, createdAt, expiresAt, lastUsedAt };
export type TokenView = Pick<typeof tokens.$inferSelect, keyof typeof tokenView>;

export async function listTokens(actor: Actor, query: unknown): Promise<Page<TokenView>> {
  authorise(actor, 'self');
  const { cursor, limit } = parse(PageQuery, query);
  const which = and(eq(tokens.memberId, actor.memberId), cursor ? lt(id, parseId(cursor, 'cursor')) : undefined);
  const rows = await inOrg(actor.orgId, (tx) =>
    tx
      .select(tokenView)
      .from(tokens)
      .where(which)
      .orderBy(desc(id))
      .limit(limit + 1),
  );
  return pageOf(rows, limit, (last) => last.id);
}
