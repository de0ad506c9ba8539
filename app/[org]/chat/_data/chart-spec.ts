import type { MessageView } from '@/lib/host/chat/conversations/views';
import type { QueryResult } from '@/lib/host/chat/tables/query-data';
import type { Cell } from '@/lib/host/chat/tables/table';
import { isRecord } from '@/lib/platform/json';
import { formatNumber } from '@/lib/platform/words';
import type { TableData } from './download-table';

// A chart is a type, a title and a table. Nothing else in what the model wrote is looked at.

const TYPES = ['bar', 'line', 'pie', 'scatter'] as const;
const MOST_ROWS = { bar: 60, line: 1_000, pie: 12, scatter: 1_000 };
const MOST_SERIES = 6;

type Series = { name: string; values: (number | null)[] };
export type ChartSpec = TableData & { type: (typeof TYPES)[number]; title: string; labels: Cell[]; series: Series[] };

/** `table` is there if the data can be shown, though not drawn. */
type NoChart = { why: string; table?: TableData };

const isCell = (cell: unknown): cell is Cell => cell === null || typeof cell === 'string' || Number.isFinite(cell);

function tableIn(spec: Record<string, unknown>, messages: MessageView[]): TableData | NoChart {
  if (typeof spec.result === 'string') {
    const found = messages
      .flatMap(({ parts }) => parts)
      .flatMap((part) =>
        part.type === 'call' && part.kind === 'host'
          ? ((part.result?.structured as QueryResult | undefined) ?? [])
          : [],
      )
      .find(({ id }) => id === spec.result);
    if (!found) return { why: 'It names a query that is not in this chat.' };
    return found.more ? { why: 'Its query has too many rows.' } : { columns: found.columns, rows: found.rows };
  }
  const { columns, rows } = spec;
  const isTable =
    Array.isArray(columns) && Array.isArray(rows) && rows.every((row) => Array.isArray(row) && row.every(isCell));
  return isTable
    ? { columns: columns.map((name) => (isCell(name) ? String(name) : '')), rows }
    : { why: 'It has no columns and rows.' };
}

/** Models sometimes put a number in quotes. */
export const numberIn = (cell: Cell | undefined): number | null =>
  typeof cell === 'number' ? cell : /^-?\d{1,15}(\.\d+)?$/.test(cell ?? '') ? Number(cell) : null;

function faultIn({ type, rows, labels, series }: ChartSpec): string | undefined {
  if (series.length === 0) return 'It has no column of numbers after the first.';
  if (rows.length > MOST_ROWS[type]) return `A ${type} chart can have ${formatNumber(MOST_ROWS[type])} rows.`;
  if (series.length > (type === 'pie' ? 1 : MOST_SERIES)) return `It has too many series for a ${type} chart.`;
  if (series.some(({ values }) => values.some((value) => Math.abs(value ?? 0) > 1e100)))
    return 'Its numbers are too large.';
  if (type === 'scatter' && labels.some((label) => label !== null && numberIn(label) === null))
    return 'A scatter chart needs numbers in its first column.';
  const shares = series[0]?.values ?? [];
  if (type === 'pie' && (shares.some((value) => (value ?? 0) < 0) || !shares.some(Boolean)))
    return 'A pie chart needs numbers above zero.';
}

export function readChart(text: string, messages: MessageView[]): ChartSpec | NoChart {
  let spec: unknown;
  try {
    spec = JSON.parse(text);
  } catch {
    return { why: 'It is not valid JSON.' };
  }
  if (!isRecord(spec)) return { why: 'It has no columns and rows.' };
  const table = tableIn(spec, messages);
  if ('why' in table) return table;
  const type = TYPES.find((each) => typeof spec.type === 'string' && each === spec.type.trim().toLowerCase());
  if (!type) return { why: 'Its type is not bar, line, pie or scatter.', table };
  const series = table.columns
    .map((name, column) => ({ name, values: table.rows.map((row) => numberIn(row[column])) }))
    .filter(({ values }, column) => column > 0 && values.some((value) => value !== null));
  const title = typeof spec.title === 'string' ? spec.title.slice(0, 200) : '';
  const chart = { ...table, type, title, labels: table.rows.map(([label]) => label ?? null), series };
  const why = faultIn(chart);
  return why ? { why, table } : chart;
}
