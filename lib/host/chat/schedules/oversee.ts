import { eq, sql } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { schedules } from '@/db/schema/schedules';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, oldestFirst, type Page } from '@/lib/host/base/paging';
import { parse } from '@/lib/platform/errors';
import { stopTurnsWhere } from '../turn/stop';
import { lockSchedule, type Schedule, stopSchedules } from './stop';

// The console's side. It sees whose a schedule is and when it runs. The prompt is as private as a chat.

export type OverseenSchedule = Pick<Schedule, 'id' | 'cron' | 'timeZone' | 'nextRunAt' | 'stoppedBy' | 'failures'> & {
  owner: string;
};

export async function listAllSchedules(actor: Actor, query: unknown): Promise<Page<OverseenSchedule>> {
  authorise(actor, 'console:read');
  const page = parse(IdPageQuery, query);
  const { id, cron, timeZone, nextRunAt, stoppedBy, failures } = schedules;
  return inOrg(actor.orgId, (tx) =>
    oldestFirst(
      tx
        .select({ id, cron, timeZone, nextRunAt, stoppedBy, failures, owner: members.email })
        .from(schedules)
        .innerJoin(members, eq(members.id, schedules.memberId)),
      id,
      page,
    ),
  );
}

/** For good, and with any run that is under way. */
export async function stopSchedule(actor: Actor, id: string): Promise<void> {
  authorise(actor, 'console:write');
  await inOrg(actor.orgId, async (tx) => {
    const schedule = await lockSchedule(tx, id);
    if (schedule.stoppedBy === 'admin') return;
    await stopSchedules(tx, eq(schedules.id, schedule.id), 'admin', actor);
    const itsRuns = sql`(conversations.id, conversations.turn_id) in
      (select run.conversation_id, run.turn_id from schedule_runs run where run.schedule_id = ${schedule.id} and run.outcome is null)`;
    await stopTurnsWhere(tx, itsRuns, actor);
  });
}
