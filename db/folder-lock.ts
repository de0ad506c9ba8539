import { readFile, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { conflict } from '@/lib/platform/errors';

/** How long a lock outlives a holder that cannot be seen to have died, as one in another container. */
const STALE_MS = 30_000;
/** The shortest time that proper-lockfile accepts. */
const SHORTEST_STALE_MS = 2000;

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** PGlite takes no lock of its own, and two processes in one folder lose rows. Returns the function that unlocks. */
export async function lockFolder(dataDir: string): Promise<() => Promise<void>> {
  const holderFile = join(/* turbopackIgnore: true */ dataDir, 'holder');
  const [pid, machine] = (await readFile(holderFile, 'utf8').catch(() => '')).split(' ');
  const died = machine === hostname() && !isRunning(Number(pid));
  const unlock = await lock(dataDir, {
    lockfilePath: join(/* turbopackIgnore: true */ dataDir, 'lock'),
    update: 1000,
    // Even a dead holder's lock is left to lapse, so that two processes starting together cannot both take it.
    ...(died
      ? { stale: SHORTEST_STALE_MS, retries: { retries: 16, factor: 1, minTimeout: 250 } }
      : { stale: STALE_MS }),
  }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ELOCKED') throw error;
    throw conflict(
      'data_folder_in_use',
      `Another Gatehouse (process ${pid} on ${machine}) is using ${dataDir}. Stop it, or set GATEHOUSE_DATA_DIR to another folder. If it has just been killed, try again in ${STALE_MS / 1000} seconds.`,
    );
  });
  await writeFile(holderFile, `${process.pid} ${hostname()}`);
  return unlock;
}
