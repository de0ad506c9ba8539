import { clip } from '@/lib/platform/clip';
import { plural } from '@/lib/platform/words';
import type { BranchTable } from './branch-tables';
import type { Table, TableFacts } from './table';

const COLUMNS_SHOWN = 100;
const NOTES_SHOWN = 12;
const SAMPLE_ROWS = 5;
const LONGEST_SAMPLED = 80;

export function factsOf({ rows, ...table }: Table): TableFacts {
  const sample = rows
    .slice(0, SAMPLE_ROWS)
    .map((row) => row.map((cell) => (typeof cell === 'string' ? clip(cell, LONGEST_SAMPLED) : cell)));
  return { ...table, rowCount: rows.length, sample };
}

const andMore = (count: number, thing: string): string[] =>
  count > 0 ? [`and ${plural(count, `more ${thing}`)}`] : [];

/** One line: a table's name, size, columns and types. */
export function outlineOf({ name, part, hidden, rowCount, columns }: BranchTable): string {
  const shown = columns
    .slice(0, COLUMNS_SHOWN)
    .map((column) => `${JSON.stringify(column.name)} ${column.type}${column.hidden ? ' (hidden in the file)' : ''}`);
  const from = part && ` (from ${hidden ? 'the hidden sheet ' : ''}${JSON.stringify(part)})`;
  const list = [...shown, ...andMore(columns.length - shown.length, 'column')].join(', ');
  return `"${name}"${from}, ${rowCount} ${rowCount === 1 ? 'row' : 'rows'}: ${list}`;
}

/**
 * What a model is told of some tables, in about `room` characters. Those that do not fit are only named.
 * `withRows` is false where it has just read all of them.
 */
export function describeTables(tables: BranchTable[], room: number, withRows: boolean): string {
  let left = room;
  const unshown: string[] = [];
  const described = tables.flatMap((table) => {
    const { notes, sample } = table;
    const head = [
      `[Table for query_data: ${outlineOf(table)}`,
      ...notes.slice(0, NOTES_SHOWN),
      ...andMore(notes.length - NOTES_SHOWN, 'note'),
    ];
    const rows = ['Its first rows:', ...sample.map((row) => JSON.stringify(row.slice(0, COLUMNS_SHOWN)))];
    const text = [...(withRows ? [[...head, ...rows]] : []), head]
      .map((lines) => `${lines.join('\n')}]`)
      .find(({ length }) => length <= left);
    if (text) left -= text.length;
    else unshown.push(`"${table.name}"`);
    return text ?? [];
  });
  if (unshown.length > 0)
    described.push(`[Tables for query_data, with no room to describe them: ${unshown.join(', ')}]`);
  return described.join('\n');
}
