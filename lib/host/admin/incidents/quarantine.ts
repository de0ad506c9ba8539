import { and, eq, isNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { quarantines } from '@/db/schema/quarantines';
import { servers } from '@/db/schema/servers';
import { readMoment } from '@/lib/host/audit/find/moment';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { requireSecond } from '@/lib/host/base/two-people/require-second';
import { emailOf } from '@/lib/host/identity/members/email-of';
import { fieldProblem } from '@/lib/host/identity/members/fields';
import { changeServer, currentState } from '@/lib/host/servers/catalog/state';
import { markPaused } from '@/lib/host/servers/pause';
import { MINUTE_MS } from '@/lib/platform/durations';
import { conflict, notFound, parse } from '@/lib/platform/errors';
import { contain, inEachChat } from './contain';
import { countsOf, readersOf } from './readers';

const WHEN = 'Give a time with its zone, such as 2026-03-01T09:00:00Z, or a date, which starts at midnight UTC.';

export const NewQuarantine = z.strictObject({
  server: z.string('Give the server’s slug.').trim().toLowerCase().max(100),
  since: z
    .string(WHEN)
    .trim()
    .toUpperCase()
    .regex(/^[\d-]{10}$|:\d\d(\.\d+)?(Z|[-+]\d\d:?\d\d)$/, WHEN)
    .transform((text) => readMoment(text.replace(/([-+]\d\d)(\d\d)$/, '$1:$2'), false))
    .pipe(z.date(WHEN))
    .refine((since) => since.getTime() <= Date.now() + MINUTE_MS, 'This time is in the future.'),
});

export type QuarantineView = Pick<
  typeof quarantines.$inferSelect,
  'id' | 'server' | 'since' | 'placedAt' | 'liftedAt'
> & {
  placedBy: string;
  liftedBy: string | null;
};

const { id, server, since, placedAt, liftedAt } = quarantines;
const view = {
  id,
  server,
  since,
  placedAt,
  liftedAt,
  placedBy: emailOf(quarantines.placedBy),
  liftedBy: emailOf(quarantines.liftedBy),
};

export async function loadQuarantine(tx: Tx, wanted: string): Promise<QuarantineView> {
  const [found] = await tx
    .select(view)
    .from(quarantines)
    .where(eq(id, parseId(wanted, 'quarantine')));
  if (!found) throw notFound('quarantine');
  return found;
}

export async function listQuarantines(actor: Actor, query: unknown): Promise<Page<QuarantineView>> {
  authorise(actor, 'console:read');
  const page = parse(IdPageQuery, query);
  return inOrg(actor.orgId, (tx) => newestFirst(tx.select(view).from(quarantines), id, page));
}

/** A removed server keeps its row, and what it returned can still be quarantined. */
async function serverIdOf(tx: Tx, slug: string): Promise<string> {
  const [found] = await tx.select({ id: servers.id }).from(servers).where(eq(servers.slug, slug));
  if (!found) throw fieldProblem(404, 'not_found', 'server', 'There is no such server. Give its slug.');
  return found.id;
}

const inForceOn = (slug: string) => and(eq(server, slug), isNull(liftedAt));

/** Pauses a server, and stops whatever has read it since a time. It never waits for a second person. Repeating it is safe. */
export async function placeQuarantine(
  actor: Actor,
  input: unknown,
): Promise<QuarantineView & { members: number; conversations: number }> {
  authorise(actor, 'console:write');
  const wanted = parse(NewQuarantine, input);
  // Committed before anything is searched, so the gate refuses from this moment on.
  const placed = await inOrg(actor.orgId, async (tx) => {
    const live = (await currentState(tx, { lock: true })).catalog.servers.get(wanted.server);
    const serverId = await serverIdOf(tx, wanted.server);
    const others = await tx.select().from(quarantines).where(inForceOn(wanted.server));
    const same = others.find((other) => other.since.getTime() === wanted.since.getTime());
    if (same) return loadQuarantine(tx, same.id);
    const values = { ...wanted, placedBy: actor.memberId, resumes: others[0]?.resumes ?? !live?.paused };
    const subject = only(await tx.insert(quarantines).values(values).returning({ id })).id;
    await changeServer(tx, serverId);
    if (live) await markPaused(tx, actor, live, true);
    await record(tx, {
      type: 'quarantine.placed',
      actor,
      subject,
      server: wanted.server,
      payload: { since: wanted.since },
    });
    return loadQuarantine(tx, subject);
  });
  const readers = await inOrg(actor.orgId, (tx) => readersOf(tx, placed));
  await contain(actor, placed.server, readers);
  return { ...placed, ...countsOf(readers) };
}

/** The chats can call again. The grants and cards that were ended stay so. */
export async function liftQuarantine(actor: Actor, wanted: string): Promise<QuarantineView> {
  authorise(actor, 'console:write');
  const lifted = await inOrg(actor.orgId, async (tx) => {
    const { catalog } = await currentState(tx, { lock: true });
    const before = await loadQuarantine(tx, wanted);
    if (before.liftedAt) throw conflict('no_longer_open', 'This quarantine has already been lifted.');
    const what = { server: before.server, since: before.since.toISOString() };
    await requireSecond(tx, actor, {
      summary: `Lift the quarantine of ${before.server}`,
      before: { ...what, quarantined: true },
      after: { ...what, quarantined: false },
    });
    const { resumes } = only(
      await tx
        .update(quarantines)
        .set({ liftedBy: actor.memberId, liftedAt: sql`now()` })
        .where(eq(id, before.id))
        .returning(),
    );
    await changeServer(tx, await serverIdOf(tx, before.server));
    const live = catalog.servers.get(before.server);
    if (live && resumes && (await tx.$count(quarantines, inForceOn(before.server))) === 0)
      await markPaused(tx, actor, live, false);
    await record(tx, {
      type: 'quarantine.lifted',
      actor,
      subject: before.id,
      server: before.server,
      payload: { since: before.since },
    });
    return loadQuarantine(tx, before.id);
  });
  await inEachChat(actor.orgId, await inOrg(actor.orgId, (tx) => readersOf(tx, lifted)));
  return lifted;
}
