import { join } from 'node:path';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { grantAccess } from './access';
import type { Driver } from './driver';

const MIGRATION_LOCK = 0x6761_7465;

/** Applies the migrations that the database lacks, in one transaction and under a lock that replicas share. */
export async function migrate(database: Driver): Promise<void> {
  const migrationsFolder = join(import.meta.dirname, 'migrations');
  const migrations = readMigrationFiles({ migrationsFolder });
  await database.transaction(async (run) => {
    await run(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`, [], 'execute');
    await run(
      'create table if not exists migrations (position integer primary key, hash text not null)',
      [],
      'execute',
    );
    const applied = await run('select hash from migrations', [], 'all');
    for (const [position, migration] of migrations.entries()) {
      if (position < applied.length) continue;
      for (const statement of migration.sql) await run(statement, [], 'execute');
      await run('insert into migrations values ($1, $2)', [position, migration.hash], 'execute');
    }
    await grantAccess(run);
  });
}
