import { and, desc, eq, inArray, sql } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { scheduleRuns, schedules } from '@/db/schema/schedules';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { screenSavedText } from '@/lib/host/base/detect/typed-text';
import { type KeyedRequest, once } from '@/lib/host/base/idempotency';
import { passageOfText } from '@/lib/host/base/line-of-text';
import { IdPageQuery, oldestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { lockMembership } from '@/lib/host/identity/members/guards';
import { notFound, parse } from '@/lib/platform/errors';
import { limits, overLimit } from '@/lib/platform/limits';
import { usableProject } from '../projects/access';
import { lockSchedule, nextRunOf, type Schedule, stoppedByAdmin } from './stop';
import { CronText, TimeZone } from './times';

export const NewSchedule = z.strictObject({
  text: passageOfText(20_000).min(1, 'Write the prompt to run.'),
  cron: CronText.describe('Minute, hour, day of the month, month and day of the week.'),
  timeZone: TimeZone,
  project: z.string().trim().nullish().describe('Each run is a chat in this project, with its model and servers.'),
});

export const ScheduleChanges = NewSchedule.partial().extend({ paused: z.boolean().optional() });

export type RunView = Pick<
  typeof scheduleRuns.$inferSelect,
  'id' | 'conversationId' | 'outcome' | 'reason' | 'startedAt'
>;

/** `stoppedBy: 'owner'` is a pause. `runs` are the latest, newest first. */
export type ScheduleView = Pick<Schedule, 'id' | 'text' | 'cron' | 'timeZone' | 'nextRunAt' | 'stoppedBy'> & {
  project: string | null;
  runs: RunView[];
};

/** What the audit says of a schedule. Its prompt is its owner's content. */
const recorded = ({ cron, timeZone, projectId, stoppedBy }: Schedule): object => ({
  cron,
  timeZone,
  projectId,
  stoppedBy,
});

async function viewsOf(tx: Tx, rows: Schedule[]): Promise<ScheduleView[]> {
  const { scheduleId, id, conversationId, outcome, reason, startedAt } = scheduleRuns;
  const runs = await tx
    .select({ scheduleId, run: { id, conversationId, outcome, reason, startedAt } })
    .from(scheduleRuns)
    .where(
      inArray(
        scheduleId,
        rows.map((row) => row.id),
      ),
    )
    .orderBy(desc(id));
  return rows.map(({ id, text, cron, timeZone, nextRunAt, stoppedBy, projectId }) => ({
    ...{ id, text, cron, timeZone, nextRunAt, stoppedBy, project: projectId },
    runs: runs.filter((row) => row.scheduleId === id).map(({ run }) => run),
  }));
}

export async function listSchedules(actor: Actor, query: unknown): Promise<Page<ScheduleView>> {
  authorise(actor, 'chat');
  const page = parse(IdPageQuery, query);
  const own = eq(schedules.memberId, actor.memberId);
  return inOrg(actor.orgId, async (tx) => {
    const { items, next } = await oldestFirst(tx.select().from(schedules), schedules.id, page, own);
    return { items: await viewsOf(tx, items), next };
  });
}

export async function getSchedule(actor: Actor, id: string): Promise<ScheduleView> {
  authorise(actor, 'chat');
  const own = and(eq(schedules.memberId, actor.memberId), eq(schedules.id, parseId(id, 'schedule')));
  const [view] = await inOrg(actor.orgId, async (tx) => viewsOf(tx, await tx.select().from(schedules).where(own)));
  if (!view) throw notFound('schedule');
  return view;
}

async function screened<Given extends { text?: string }>(actor: Actor, given: Given): Promise<Given> {
  if (given.text === undefined) return given;
  const words = { text: given.text };
  await screenSavedText(actor, words);
  return { ...given, ...words };
}

export async function createSchedule(actor: Actor, input: unknown, keyed?: KeyedRequest): Promise<ScheduleView> {
  authorise(actor, 'chat');
  const { project, ...given } = await screened(actor, parse(NewSchedule, input));
  const { memberId } = actor;
  const create = async (tx: Tx): Promise<{ id: string }> => {
    // Requests take turns, so that many at once cannot pass the limits.
    await lockMembership(tx);
    if ((await tx.$count(schedules, eq(schedules.memberId, memberId))) >= limits().schedulesPerMember)
      throw overLimit('schedulesPerMember');
    if ((await tx.$count(schedules)) >= limits().schedulesPerOrganisation) throw overLimit('schedulesPerOrganisation');
    const projectId = project ? (await usableProject(tx, actor, project)).id : null;
    const values = { ...given, memberId, projectId, nextRunAt: await nextRunOf(tx, given) };
    const schedule = only(await tx.insert(schedules).values(values).returning());
    await record(tx, { type: 'schedule.created', actor, subject: schedule.id, payload: { after: recorded(schedule) } });
    return { id: schedule.id };
  };
  return getSchedule(actor, (await inOrg(actor.orgId, (tx) => once(tx, keyed, () => create(tx)))).id);
}

export async function changeSchedule(actor: Actor, id: string, input: unknown): Promise<ScheduleView> {
  authorise(actor, 'chat');
  const { project, paused, ...given } = await screened(actor, parse(ScheduleChanges, input));
  return inOrg(actor.orgId, async (tx) => {
    const before = await lockSchedule(tx, id, eq(schedules.memberId, actor.memberId));
    if (before.stoppedBy === 'admin') throw stoppedByAdmin();
    const changes: Partial<Schedule> = { ...given };
    if (project !== undefined) changes.projectId = project ? (await usableProject(tx, actor, project)).id : null;
    if (paused !== undefined) changes.stoppedBy = paused ? 'owner' : null;
    const { cron, timeZone, stoppedBy } = { ...before, ...changes };
    if (stoppedBy) changes.nextRunAt = null;
    else if (before.stoppedBy || cron !== before.cron || timeZone !== before.timeZone)
      Object.assign(changes, { failures: 0, nextRunAt: await nextRunOf(tx, { cron, timeZone }) });
    const after = only(
      await tx
        .update(schedules)
        .set({ ...changes, updatedAt: sql`now()` })
        .where(eq(schedules.id, before.id))
        .returning(),
    );
    await record(tx, {
      type: 'schedule.changed',
      actor,
      subject: before.id,
      payload: { before: recorded(before), after: recorded(after) },
    });
    return only(await viewsOf(tx, [after]));
  });
}

/** The chats of its runs stay. */
export async function removeSchedule(actor: Actor, id: string): Promise<void> {
  authorise(actor, 'chat');
  await inOrg(actor.orgId, async (tx) => {
    const schedule = await lockSchedule(tx, id, eq(schedules.memberId, actor.memberId));
    await tx.delete(schedules).where(eq(schedules.id, schedule.id));
    await record(tx, {
      type: 'schedule.removed',
      actor,
      subject: schedule.id,
      payload: { before: recorded(schedule) },
    });
  });
}
