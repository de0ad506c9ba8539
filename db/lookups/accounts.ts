import { and, eq, gt, isNull, lt, sql } from 'drizzle-orm';
import { union } from 'drizzle-orm/pg-core';
import { asOwner } from '../connection';
import { members, type ROLES, tokens } from '../schema/accounts';
import { orgs } from '../schema/orgs';
import { sessions, signInAttempts } from '../schema/sign-in';
import { given, statement } from '../statement';

export type Account = {
  orgId: string;
  orgSlug: string;
  orgName: string;
  suspended: boolean;
  memberId: string;
  email: string;
  name: string | null;
  role: (typeof ROLES)[number];
  groups: string[];
  operator: boolean;
};
export type TokenAccount = Account & { tokenId: string; scopes: string[]; expiresAt: Date; lastUsedAt: Date | null };
type SessionAccount = Account & { sessionId: string };

const account = {
  orgId: orgs.id,
  orgSlug: orgs.slug,
  orgName: orgs.name,
  suspended: sql<boolean>`${orgs.suspendedAt} is not null`,
  memberId: members.id,
  email: members.email,
  name: members.name,
  role: members.role,
  groups: members.groups,
  operator: members.operator,
};

const { id: tokenId, scopes, expiresAt, lastUsedAt } = tokens;

const selectByToken = statement((db) =>
  db
    .select({ ...account, tokenId, scopes, expiresAt, lastUsedAt })
    .from(tokens)
    .innerJoin(members, and(eq(members.orgId, tokens.orgId), eq(members.id, tokens.memberId)))
    .innerJoin(orgs, eq(orgs.id, tokens.orgId))
    .where(and(eq(tokens.hash, given('hash')), gt(expiresAt, sql`now()`), isNull(members.deactivatedAt))),
);

const selectBySession = statement((db) =>
  db
    .select({ ...account, sessionId: sessions.id })
    .from(sessions)
    .innerJoin(members, and(eq(members.orgId, sessions.orgId), eq(members.id, sessions.memberId)))
    .innerJoin(orgs, eq(orgs.id, sessions.orgId))
    .where(and(eq(sessions.hash, given('hash')), gt(sessions.expiresAt, sql`now()`), isNull(members.deactivatedAt))),
);

export async function accountByToken(hash: string): Promise<TokenAccount | undefined> {
  return (await selectByToken(asOwner(), { hash }))[0];
}

export async function accountsBySession(hashes: string[]): Promise<SessionAccount[]> {
  return (await Promise.all(hashes.map((hash) => selectBySession(asOwner(), { hash })))).flat();
}

export async function orgsWithLapsedSignIns(): Promise<string[]> {
  const rows = await union(
    asOwner().select({ orgId: sessions.orgId }).from(sessions).where(lt(sessions.expiresAt, sql`now()`)),
    asOwner()
      .select({ orgId: signInAttempts.orgId })
      .from(signInAttempts)
      .where(lt(signInAttempts.expiresAt, sql`now()`)),
  );
  return rows.map(({ orgId }) => orgId);
}
