import type { Run } from '../driver';
import { appliedMigrations } from '../migrate';
import type { Header, Progress } from './format';
import { listTables, type Table } from './tables';

const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_ROWS = 2000;

const line = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** Few rows at a time where one may hold an upload or a large result. */
async function batchSize(run: Run, { name, columns }: Table): Promise<number> {
  const size = columns.map((column) => `coalesce(pg_column_size(${column.name}), 0)`).join(' + ');
  const [largest] = (await run(`select coalesce(max(${size}), 1) from ${name}`, [], 'all')).flat();
  return Math.min(BATCH_ROWS, Math.ceil(BATCH_BYTES / Number(largest)));
}

/** The text of a backup, as of one moment. `run` must be a transaction that has done nothing yet. */
export async function* dump(run: Run, progress: Progress): AsyncGenerator<string> {
  await run('set transaction isolation level repeatable read, read only', [], 'execute');
  await run(`set local datestyle = 'ISO'`, [], 'execute');
  const migrations = await appliedMigrations(run);
  yield line({ format: 'gatehouse-backup/1', createdAt: new Date().toISOString(), migrations } satisfies Header);

  for (const [position, table] of (await listTables(run)).entries()) {
    yield line({ table: table.name });
    const size = await batchSize(run, table);
    const columns = table.columns.map((column) => `${column.name}::text`).join(', ');
    await run(`declare rows_${position} no scroll cursor for select ${columns} from ${table.name}`, [], 'execute');
    let count = 0;
    for (;;) {
      const rows = await run(`fetch ${size} from rows_${position}`, [], 'all');
      if (rows.length === 0) break;
      count += rows.length;
      yield* rows.map(line);
    }
    progress(table.name, count);
  }
  yield line({ end: true });
}
