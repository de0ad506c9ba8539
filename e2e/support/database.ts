import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { copyBlankDatabase } from './blank-database';

/** An empty database of either kind, as the settings that select it. `fromNothing` leaves a data folder bare. */
export async function createDatabase(kind, { fromNothing = false } = {}) {
  if (kind === 'embedded') {
    const folder = await mkdtemp(join(tmpdir(), 'gatehouse-test-'));
    if (!fromNothing) await copyBlankDatabase(folder);
    return { env: { GATEHOUSE_DATA_DIR: folder, DATABASE_URL: '' }, drop: () => rm(folder, { recursive: true }) };
  }
  const name = `test_${randomBytes(6).toString('hex')}`;
  const url = new URL(process.env.TEST_DATABASE_URL);
  const sql = postgres(url.href, { max: 1, idle_timeout: 1 });
  await sql`create database ${sql(name)}`;
  url.pathname = name;
  const drop = async () => {
    // `with (force)` is refused whenever autovacuum, which is not this user's, happens to be there.
    await sql`select pg_terminate_backend(pid) from pg_stat_activity where datname = ${name} and usename = session_user`;
    await sql`drop database ${sql(name)}`;
    await sql.end();
  };
  return { env: { DATABASE_URL: url.href }, drop };
}

export default async function setup(project) {
  const { env, drop } = await createDatabase(project.name);
  project.provide('database', env);
  return drop;
}
