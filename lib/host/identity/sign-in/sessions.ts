import { and, eq, gt, ne, type SQL, sql } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { sessions } from '@/db/schema/sign-in';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { announceAccessChange } from '@/lib/host/base/access/changes';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { notFound, parse } from '@/lib/platform/errors';
import type { Caller } from './identify';
import type { Method } from './start-session';

export type SessionView = {
  id: string;
  method: Method;
  device: string;
  createdAt: Date;
  expiresAt: Date;
  current: boolean;
};

const { id, method, device, createdAt, expiresAt, memberId } = sessions;

export async function listSessions(actor: Caller, query: unknown): Promise<Page<SessionView>> {
  authorise(actor, 'self');
  const page = parse(IdPageQuery, query);
  const live = and(eq(memberId, actor.memberId), gt(expiresAt, sql`now()`));
  const { items, next } = await inOrg(actor.orgId, (tx) =>
    newestFirst(tx.select({ id, method, device, createdAt, expiresAt }).from(sessions), id, page, live),
  );
  return { items: items.map((row) => ({ ...row, current: row.id === actor.sessionId })), next };
}

function end(actor: Actor, which: SQL | undefined): Promise<number> {
  return inOrg(actor.orgId, async (tx) => {
    const ended = await tx
      .delete(sessions)
      .where(and(eq(memberId, actor.memberId), which))
      .returning({ device, createdAt });
    await record(
      tx,
      ...ended.map((before) => ({
        type: 'member.signed-out' as const,
        subject: actor.memberId,
        actor,
        payload: { before },
      })),
    );
    announceAccessChange(tx, actor.memberId);
    return ended.length;
  });
}

export async function endSession(actor: Actor, sessionId: string): Promise<void> {
  authorise(actor, 'self');
  if ((await end(actor, eq(id, parseId(sessionId, 'session')))) === 0) throw notFound('session');
}

export async function endOtherSessions(actor: Caller): Promise<void> {
  authorise(actor, 'self');
  await end(actor, actor.sessionId ? ne(id, actor.sessionId) : undefined);
}
