import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PGlite, type Transaction } from '@electric-sql/pglite';
import type { Driver, Run } from './driver';
import { lockFolder } from './folder-lock';

const INT8 = 20;

const runOn =
  (pg: Pick<Transaction, 'query'>): Run =>
  async (text, params, shape) =>
    (await pg.query(text, params, { rowMode: shape === 'all' ? 'array' : 'object' })).rows;

export async function openEmbedded(dataDir: string): Promise<Driver> {
  const folder = join(/* turbopackIgnore: true */ dataDir, 'database');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dataDir);
  const pg = await PGlite.create(folder, {
    // -F turns fsync off.
    startParams: PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
    // As postgres.js does.
    parsers: { [INT8]: (text) => text },
  });
  return {
    kind: 'embedded',
    run: runOn(pg),
    transaction: (work) => pg.transaction((tx) => work(runOn(tx))),
    listen: async (channel, hear) => void (await pg.listen(channel, hear)),
    close: async () => {
      await pg.close();
      await unlock();
    },
  };
}
