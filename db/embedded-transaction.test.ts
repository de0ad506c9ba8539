import { expect, onTestFinished, test, vi } from 'vitest';
import { createDatabase } from '@/e2e/support/database';
import { MINUTE_MS } from '@/lib/platform/durations';
import { openEmbedded } from './embedded';

test('a statement is prepared once, and again after a minute', async () => {
  const { env, drop } = await createDatabase('embedded');
  const database = await openEmbedded(env.GATEHOUSE_DATA_DIR);
  onTestFinished(async () => {
    vi.useRealTimers();
    await database.close();
    await drop();
  });
  const runsOfEach = () =>
    database.transaction((run) =>
      run(
        'select (generic_plans + custom_plans)::int from pg_prepared_statements where statement ~ $1',
        ['^select'],
        'all',
      ),
    );

  expect([await runsOfEach(), await runsOfEach()]).toEqual([[[1]], [[2]]]);
  vi.setSystemTime(Date.now() + 2 * MINUTE_MS);
  // A backup begins so, and Postgres refuses it after any query.
  await database.transaction((run) => run('set transaction isolation level repeatable read', [], 'all'));
  expect([await runsOfEach(), await runsOfEach()]).toEqual([[[1]], [[2]]]);
});
