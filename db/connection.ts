import { PgDialect } from 'drizzle-orm/pg-core';
import { drizzle, type PgRemoteDatabase } from 'drizzle-orm/pg-proxy';
import { settings } from '@/lib/platform/settings';
import { shared } from '@/lib/platform/shared';
import type { Driver, Run } from './driver';

const state = shared('database', (): { driver: Driver | null } => ({ driver: null }));
export const dialect = new PgDialect({ casing: 'snake_case' });

export async function openDatabase(): Promise<Driver> {
  const { databaseUrl, databaseDirectUrl, dataDir } = settings();
  state.driver ??= databaseUrl
    ? await (await import('./postgres')).openPostgres(databaseUrl, databaseDirectUrl)
    : await (await import('./embedded')).openEmbedded(dataDir);
  return state.driver;
}

export async function closeDatabase(): Promise<void> {
  await state.driver?.close();
  state.driver = null;
}

export function driver(): Driver {
  if (!state.driver) throw new Error('The database is not open.');
  return state.driver;
}

/** Postgres text cannot hold NUL. JSON values keep theirs, as an escape. */
const withoutNul = (value: unknown): unknown => (typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value);

/** drizzle's query builders, and the connection beneath them for a `statement`. */
export type Queries = PgRemoteDatabase & { run: Run };

export function queriesOn(connection: Run): Queries {
  const run: Run = (text, params, shape) => connection(text, params.map(withoutNul), shape);
  const builders = drizzle(
    async (text, params, shape) => ({ rows: await run(text, params, shape) }),
    {},
    () => dialect,
  );
  return Object.assign(builders, { run });
}

/** The owner's connection, which row-level security does not bind. Only `db/` may use it. */
export function asOwner(): Queries {
  return queriesOn(driver().run);
}
