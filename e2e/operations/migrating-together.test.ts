import { expect, onTestFinished, test } from 'vitest';
import { appliedMigrations, applyMigrations, migrate } from '@/db/migrate';
import { openPostgres } from '@/db/postgres';
import { createDatabase } from '../support/database';
import { withLimits } from '../support/limits';

const migrations = [{ hash: 'first', sql: ['create table notes (text text)'] }];
const WAITERS = `select 1 from pg_locks join pg_database on database = oid where datname = current_database() and not granted`;

test.runIf(process.env.TEST_DATABASE_URL).each(['read committed', 'repeatable read'])(
  'a replica that waited for another’s migration does not repeat it, where the default is %s',
  async (isolation) => {
    const { env, drop } = await createDatabase('postgres');
    onTestFinished(drop);
    // With one connection, the replica looks again through the session that has just seen an empty database.
    withLimits({ databaseConnections: 1 });
    const open = async () => {
      const database = await openPostgres(env.DATABASE_URL, null);
      onTestFinished(database.close);
      await database.run(`set default_transaction_isolation = '${isolation}'`, [], 'execute');
      return database;
    };
    const [early, late] = [await open(), await open()];

    let waiting: Promise<void>;
    await early.transaction(async (run) => {
      await applyMigrations(run, migrations);
      waiting = migrate(late, migrations);
      await expect.poll(() => run(WAITERS, [], 'all')).toHaveLength(1);
    });
    await waiting;
    expect(await appliedMigrations(late.run)).toEqual(['first']);
  },
);
