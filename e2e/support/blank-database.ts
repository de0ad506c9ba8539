import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { provideDatabase } from '@/db/embedded';

const PGLITE = join(import.meta.dirname, '../../node_modules/@electric-sql/pglite');
const WAIT = { realpath: false, stale: 120_000, retries: { retries: 750, factor: 1, minTimeout: 200 } };

/** PGlite takes about ten seconds to make a database, so a blank one is kept for each version of it, and copied. */
export async function copyBlankDatabase(dataDir: string): Promise<void> {
  const { version } = JSON.parse(await readFile(join(PGLITE, 'package.json'), 'utf8'));
  const kept = join(PGLITE, `../../.gatehouse-blank-database-${version}`);
  const unlock = await lock(kept, WAIT);
  await provideDatabase(kept).finally(unlock);
  await cp(kept, join(dataDir, 'database'), { recursive: true });
}
