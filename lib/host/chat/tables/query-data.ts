import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { CallResult } from '@/lib/client/requests';
import { explanation } from '@/lib/host/gate/call';
import { digest } from '@/lib/models/digest';
import { clip } from '@/lib/platform/clip';
import { isProblem } from '@/lib/platform/errors';
import { limits, overLimit } from '@/lib/platform/limits';
import { log } from '@/lib/platform/log';
import { plural } from '@/lib/platform/words';
import { readWhole } from '../attachments/chunks';
import { attachmentKey, loadReports } from '../attachments/reports';
import type { AnswerCall, HistoryEntry } from '../context/history';
import { loadWholeResult, type Place } from '../conversations/content';
import { databaseOf } from '../files/file-thread';
import { fileAt } from '../files/result-files';
import { type BranchTable, tablesIn } from './branch-tables';
import { outlineOf } from './describe';
import { onQueryThread } from './query-thread';
import type { Packed, Rows } from './run-sql';

/** A query's structured result. A chart names it by `id`. `read` has each table that it names, with its source. */
export type QueryResult = Rows & { id: string; read: { table: string; source: string }[]; tablesMark: string };

export const queryDataDefinition: LanguageModelV3FunctionTool = {
  type: 'function',
  name: 'query_data',
  description: [
    'Runs one SELECT, in SQLite’s dialect, on the tables of this conversation. Use it for every count, sum, filter or join, instead of working from the rows that you were shown.',
    'Put names in double quotes. Dates are ISO text. Dividing integers gives an integer, so multiply by 1.0 first. An error lists the tables.',
    'The person sees the SQL, and can download the whole result. To draw it, give its id in a chart block, as "result", in place of "columns" and "rows".',
  ].join(' '),
  inputSchema: { type: 'object', properties: { sql: { type: 'string' } }, required: ['sql'] },
};

/** So that a result stays among the small ones, which are shown whole. */
const KEPT = { rows: 1_000, bytes: 48_000 };

export const tablesOfBranch = async (place: Place, history: readonly HistoryEntry[]): Promise<BranchTable[]> =>
  tablesIn(history, await loadReports(place, history));

/** Only these are loaded. A word that is a table's name by chance costs time, and nothing else. */
export function tablesNamedIn(sql: string, tables: BranchTable[]): BranchTable[] {
  const words = new Set(
    sql
      .normalize('NFC')
      .toLowerCase()
      .split(/[^\p{L}\p{M}\p{N}_]+/u),
  );
  return words.has('sqlite_master') || words.has('sqlite_schema')
    ? tables
    : tables.filter(({ name }) => words.has(name));
}

export async function packedFiles(place: Place, tables: BranchTable[]): Promise<Packed[]> {
  const { orgId } = place;
  const files = new Map<string, Packed>();
  let bytes = 0;
  for (const { holder, block, index, name } of tables) {
    const key = holder.type === 'attachment' ? attachmentKey(holder) : holder.id + block;
    let packed = files.get(key);
    if (!packed) {
      const file =
        holder.type === 'attachment'
          ? () => ({ name: holder.name, size: holder.size, load: () => readWhole({ ...holder, orgId }) })
          : async () => fileAt(await loadWholeResult(place, holder.id), block);
      packed = { database: await databaseOf(orgId, key, file), tables: [] };
      bytes += packed.database.length;
      if (bytes > limits().queryMemoryBytes) throw overLimit('queryMemoryBytes');
      files.set(key, packed);
    }
    packed.tables.push({ index, name });
  }
  return [...files.values()];
}

/** A project's files come and go, and a name then passes to another table. This tells, and holds in a copy of the chat. */
export const markOf = (tables: BranchTable[]): string =>
  digest(
    JSON.stringify(
      tables.map(({ name, holder, rowCount, sample }) => [name, rowCount, sample, 'ofProject' in holder && holder.id]),
    ),
    12,
  );

function resultOf(found: Rows, sql: string, named: BranchTable[]): CallResult {
  const { columns, rows, more } = found;
  const id = `q_${digest(JSON.stringify([sql, found]), 6)}`;
  const size = more
    ? `Only the first ${plural(rows.length, 'row')} fit here. Group or filter, shorten long texts with substr, or go on with OFFSET.`
    : `${plural(rows.length, 'row')}.`;
  const text = [`Result ${id}. ${size}`, ...[columns, ...rows].map((row) => JSON.stringify(row))].join('\n');
  const read = named.map(({ name, source }) => ({ table: name, source }));
  return {
    content: [{ type: 'text', text }],
    structuredContent: { id, ...found, read, tablesMark: markOf(named) } satisfies QueryResult,
  };
}

type Asker = Place & { memberId: string; signal: AbortSignal };

async function query(asker: Asker, sql: unknown, tables: BranchTable[]): Promise<CallResult> {
  if (typeof sql !== 'string') return explanation('Give "sql" as a string.');
  if (tables.length === 0) return explanation('This conversation holds no table.');
  try {
    const named = tablesNamedIn(sql, tables);
    const job = { sql, files: await packedFiles(asker, named), most: KEPT, limits: limits() };
    return resultOf(await onQueryThread(asker.memberId, 'query', job, { signal: asker.signal }), sql, named);
  } catch (error) {
    if (asker.signal.aborted) return explanation('The query was stopped.');
    if (!isProblem(error)) {
      log.error({ err: error, conversationId: asker.conversationId }, 'a query failed');
      return explanation('Gatehouse could not run the query. The operator’s log has the cause.');
    }
    const list = /no such (table|column)/.test(error.message)
      ? `\nThe tables are:\n${clip(tables.map(outlineOf).join('\n'), 20_000)}`
      : '';
    return explanation(error.message + list);
  }
}

/** Gives each query among these calls its result. This happens between steps, since a step holds a lock. */
export async function answerQueries(
  asker: Asker,
  history: readonly HistoryEntry[],
  calls: AnswerCall[],
): Promise<void> {
  const queries = calls.filter(({ kind, tool }) => kind === 'host' && tool === queryDataDefinition.name);
  if (queries.length === 0) return;
  const tables = await tablesOfBranch(asker, history);
  for (const [index, call] of queries.entries()) {
    call.result ??=
      index < limits().queriesPerStep
        ? await query(asker, call.arguments.sql, tables)
        : explanation(overLimit('queriesPerStep').message);
  }
}
