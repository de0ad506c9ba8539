import type { Database, SqlJsStatic, SqlValue, Statement } from 'sql.js';
import { clip } from '@/lib/platform/clip';
import { invalid, isProblem } from '@/lib/platform/errors';
import { limits, overLimit } from '@/lib/platform/limits';
import { quoted, sqlite } from './sqlite';
import type { Cell } from './table';

/** A file's database, and the name that each wanted table of it goes by. */
export type Packed = { database: Uint8Array; tables: { index: number; name: string }[] };

export type Query = { sql: string; files: Packed[]; most: { rows: number; bytes: number } };

/** `more` says that there were rows past the most that were asked for. */
export type Rows = { columns: string[]; rows: Cell[][]; more: boolean };

const withoutLeadingComments = (sql: string): string => sql.replace(/^(?:[\s;]|--[^\n]*|\/\*[\s\S]*?\*\/)+/, '');

function load(SQL: SqlJsStatic, into: Database, { database, tables }: Packed): void {
  const file = new SQL.Database(database) as Database & { filename: string };
  try {
    into.run('attach ? as file', [file.filename]);
    for (const { index, name } of tables) into.run(`create table main.${quoted(name)} as select * from file.t${index}`);
    into.run('detach file');
  } finally {
    file.close();
  }
}

/** Fifteen digits, as a spreadsheet shows, so that a sum of prices does not end in 0000001. */
function cellOf(value: SqlValue | bigint): Cell {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? Number(value.toPrecision(15)) : String(value);
  return value instanceof Uint8Array ? `(${value.length} bytes)` : value;
}

function rowsOf(statement: Statement, most: Query['most']): Rows {
  const get = statement.get.bind(statement) as (params: null, options: object) => (SqlValue | bigint)[];
  const columns = statement.getColumnNames().map((name) => clip(name, 100));
  const rows: Cell[][] = [];
  let bytes = 0;
  while (statement.step()) {
    const row = get(null, { useBigInt: true }).map(cellOf);
    bytes += Buffer.byteLength(JSON.stringify(row));
    if (rows.length === most.rows || bytes > most.bytes) return { columns, rows, more: true };
    rows.push(row);
  }
  return { columns, rows, more: false };
}

/** Runs one SELECT on a database of its own, which holds only copies of these tables. */
export async function runSql({ sql, files, most }: Query): Promise<Rows> {
  const onlyOne = invalid('bad_query', 'Give one SELECT statement. The tables cannot be changed.');
  if (!/^(select|with|values)\b/i.test(withoutLeadingComments(sql))) throw onlyOne;
  const SQL = await sqlite();
  const database = new SQL.Database();
  try {
    // A temporary file would be kept outside the heap, and so outside its limit.
    database.run(
      `pragma hard_heap_limit = ${limits().queryMemoryBytes}; pragma temp_store = memory; pragma journal_mode = off`,
    );
    for (const file of files) load(SQL, database, file);
    database.run('pragma query_only = on');
    const statement = database.prepare(sql);
    if (withoutLeadingComments(sql.slice(statement.getSQL().length)) !== '') throw onlyOne;
    return rowsOf(statement, most);
  } catch (error) {
    if (isProblem(error)) throw error;
    const message = error instanceof Error ? error.message : String(error);
    throw message === 'out of memory'
      ? overLimit('queryMemoryBytes')
      : invalid('bad_query', `SQLite says: ${clip(message, 500)}.`);
  } finally {
    database.close();
  }
}
