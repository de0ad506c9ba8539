import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { APP_ROLE } from '@/db/access';
import { inOrg } from '@/db/in-org';
import { withLimits } from '@/e2e/support/limits';
import { testOrg } from '@/e2e/support/scene';
import { readersOf } from '@/lib/host/admin/incidents/readers';
import { recentCalls } from '@/lib/host/admin/policies/recent-calls';
import { findEvents } from './query';

const CALLS = 5000;

/** Gives the organisation a long record, and tells the planner that it is one of a thousand. */
async function amongSmallOnes(tx, memberId) {
  const statements = `
    set local role none;
    with events as (
      insert into audit_events (id, at, type, actor_id, conversation_id, call_id, server, outcome)
      select gen_random_uuid(), now() - make_interval(mins => n), type, '${memberId}', md5('chat' || n)::uuid,
        md5('call' || n)::uuid, 'desk', outcome
      from generate_series(1, ${CALLS}) n, (values ('call.decided', null), ('call.finished', 'done')) steps (type, outcome)
      returning id, at, server
    ), payloads as (insert into audit_payloads (event_id, salt, size, body) select id, '', 2, '{}' from events)
    insert into audit_sources (event_id, source, server, at) select id, 'wiki', server, at from events;
    ${['audit_events', 'audit_payloads', 'audit_sources', 'members']
      .map((table) => `alter table ${table} alter org_id set (n_distinct = 1000); analyze ${table};`)
      .join('')}
    select set_config('role', ${APP_ROLE}, true)`;
  for (const statement of statements.split(';')) await tx.execute(sql.raw(statement));
}

async function eventsRead(tx) {
  const [{ read }] = await tx.execute(
    sql`select (seq_tup_read + idx_tup_fetch)::integer as read from pg_stat_xact_user_tables where relname = 'audit_events'`,
  );
  return read;
}

test('a large organisation among many small ones reads about as many events as it asks for', async () => {
  withLimits({ replayCalls: 50 });
  const org = await testOrg();
  const { actor } = org.owner;
  for (let n = 0; n < 10; n++) await org.addMember();
  const flow = { type: 'call.decided', source: 'wiki', server: 'desk', oncePerCall: true };
  const undone = new Error('Nothing of this is kept.');
  const work = inOrg(org.id, async (tx) => {
    await amongSmallOnes(tx, actor.memberId);
    for (const [name, find] of Object.entries({
      explorer: () => findEvents(tx, actor, flow, null, 50),
      replay: () => recentCalls(tx),
      incident: () => readersOf(tx, { server: 'desk', since: new Date(Date.now() - 50.9 * 60_000) }),
    })) {
      const before = await eventsRead(tx);
      expect(await find(), name).toHaveLength(50);
      expect.soft((await eventsRead(tx)) - before, name).toBeLessThan(300);
    }
    throw undone;
  });
  await expect(work).rejects.toBe(undone);
});
