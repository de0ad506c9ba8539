import { clip } from '@/lib/platform/clip';
import { plural } from '@/lib/platform/words';
import { type Habits, habitsOf, typeColumn } from './column';
import { readDate } from './dates';
import { readAmount } from './numbers';
import { type Cell, type Column, type Grid, type GridRow, type Table, uniqueNames } from './table';

const ROWS_SAMPLED = 200;
const MOST_ABOVE_HEADER = 20;
const TOTAL =
  /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:summe|ergebnis)?|razem|suma|totale|totaal|итого|合計|総計|合计)\s*:?$/i;

const filledIn = ({ cells }: GridRow): (string | number)[] => cells.filter((cell) => cell !== null);
const quoted = (rows: GridRow[]): string => `“${clip(rows.map((row) => filledIn(row).join(' | ')).join(' / '), 300)}”`;

const isDate = (cell: Cell | undefined): boolean =>
  typeof cell === 'string' && Boolean(readDate(cell, 'day-first') ?? readDate(cell, 'month-first'));
const isNumber = (cell: Cell | undefined): boolean =>
  typeof cell === 'number' || (typeof cell === 'string' && Boolean(readAmount(cell, '.') ?? readAmount(cell, ',')));
const isValue = (cell: Cell): boolean => isNumber(cell) || isDate(cell);
const isTotal = (row: GridRow): boolean => TOTAL.test(String(filledIn(row)[0])) && row.cells.some(isNumber);

/** The first row that fills the columns that most rows fill. A title, or a line such as "Exported: today", does not. */
function headerIndex(rows: GridRow[]): number {
  const sample = rows.slice(0, ROWS_SAMPLED);
  const wide = sample.filter((row) => filledIn(row).length > 1);
  if (wide.length < 2) return 0;
  const uses = new Map<number, number>();
  for (const { cells } of wide)
    for (const [column, cell] of cells.entries()) if (cell !== null) uses.set(column, (uses.get(column) ?? 0) + 1);
  const common = [...uses].flatMap(([column, count]) => (count * 2 >= wide.length ? [column] : []));
  // A header may leave a name or two out, as over the labels of the rows.
  const least = Math.max(2, Math.ceil(common.length * 0.7) - (common.length === 3 ? 1 : 0));
  const covers = (row: GridRow): boolean => common.filter((column) => row.cells[column] != null).length >= least;
  const top = sample.slice(0, MOST_ABOVE_HEADER);
  const first = top.findIndex((row) => covers(row) && !/:$|^#\s/.test(String(filledIn(row)[0])));
  const found = top[first];
  if (!found) return 0;
  // Details above a narrow table look like its rows, until a wider row of names follows, or one after a gap.
  const better = top.findIndex((row, index) => {
    if (index <= first || index > first + 5 || !covers(row) || row.cells.some(isValue)) return false;
    const afterGap = row.number > (top[index - 1]?.number ?? 0) + 1;
    const wider = filledIn(row).length > Math.max(...top.slice(first, index).map((above) => filledIn(above).length));
    const overValues = top[index + 1]?.cells.some(isValue) && filledIn(row).length >= common.length;
    return overValues && (wider || (afterGap && found.cells.some(isValue)));
  });
  return Math.max(first, better);
}

/** Years, and dates over columns of numbers, are names. Other numbers and dates are data. */
function isData({ cells }: GridRow, next: GridRow | undefined): boolean {
  const below = (column: number): Cell => next?.cells[column] ?? null;
  const names = cells.some((cell, column) => cell !== null && !isValue(cell) && isValue(below(column)));
  const values = cells.some((cell, column) =>
    isDate(cell) ? isDate(below(column)) : isNumber(cell) && !/^(19|20)\d\d$/.test(String(cell)),
  );
  return values && !names;
}

/** A row such as "kg, EUR" under the header: it has only short words, and only over numbers. */
const isUnits = ({ cells }: GridRow, next: GridRow | undefined): boolean =>
  cells.every(
    (cell, column) => cell === null || (!isValue(cell) && String(cell).length <= 8 && isNumber(next?.cells[column])),
  );

/** Takes totals and remarks off the end, where they would be counted as rows. */
function takeFooter(rows: GridRow[], width: number): GridRow[] {
  const isRemark = (row: GridRow): boolean => width > 1 && filledIn(row).length === 1 && !row.cells.some(isValue);
  let start = rows.findLastIndex((row) => !isRemark(row) && !isTotal(row)) + 1;
  // A row with one cell is a remark only after a gap or a total.
  const opens = (row: GridRow, index: number): boolean =>
    isTotal(row) || row.number > (rows[index - 1]?.number ?? 0) + 1;
  start = rows.findIndex((row, index) => index >= start && opens(row, index));
  return start > 0 && rows.length - start <= 10 ? rows.splice(start) : [];
}

/** Types the columns under a header. A column with neither a name nor a value is left out. */
export function tableOf(grid: Grid, header: Cell[], rows: GridRow[], notes: string[] = []): Table {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), header.length);
  const all = Array.from({ length: width }, (_, index) => ({
    index,
    cells: rows.map(({ cells }) => cells[index] ?? null),
  }))
    .filter(({ index, cells }) => header[index] != null || cells.some((cell) => cell !== null))
    .map((column) => ({ ...column, own: habitsOf(column.cells) }));
  const shown = <Key extends keyof Habits>(key: Key): Habits[Key] => {
    const seen = new Set(all.flatMap(({ own }) => own[key] ?? []));
    return seen.size === 1 ? ([...seen][0] as Habits[Key]) : undefined;
  };
  const [decimal, order] = [shown('decimal'), shown('order')];
  const unique = uniqueNames();
  const columns: Column[] = [];
  const values = all.map(({ index, cells, own }, place) => {
    const name = unique(clip(String(header[index] ?? `column_${place + 1}`).replace(/[\s\0]+/g, ' '), 100));
    const habits = { decimal: own.decimal ?? decimal, order: own.order ?? order, usual: grid.decimal };
    const typed = typeColumn({ cells, habits, rowNumber: (at) => rows[at]?.number ?? 0 });
    columns.push({ name, type: typed.type, ...(grid.hiddenColumns?.has(index) && { hidden: true }) });
    notes.push(...typed.notes.map((note) => `The column “${name}” ${note}`));
    return typed.cells;
  });
  if (rows.some(({ hidden }) => hidden)) {
    const name = unique('hidden_row');
    columns.push({ name, type: 'integer' });
    values.push(rows.map(({ hidden }) => Number(Boolean(hidden))));
    notes.push(`Rows that the file hides are included, with ${name} = 1.`);
  }
  const typedRows = rows.map((_, index) => values.map((cells) => cells[index] ?? null));
  return { part: grid.name, ...(grid.hidden && { hidden: true }), columns, rows: typedRows, notes };
}

/** Finds the table in a grid as people lay one out. The grid has no empty rows, and its texts are trimmed. */
export function shapeTable(grid: Grid): Table | undefined {
  const at = headerIndex(grid.rows);
  const first = grid.rows[at];
  if (!first) return undefined;
  const headless = isData(first, grid.rows[at + 1]);
  const header = headless ? [] : first.cells;
  const below = grid.rows.slice(headless ? at : at + 1);
  const repeatsHeader = ({ cells }: GridRow): boolean =>
    filledIn(first).length > 1 && header.every((name, column) => name === (cells[column] ?? null));
  const rows = headless ? below : below.filter((row) => !repeatsHeader(row));
  const repeats = below.length - rows.length;
  const units = rows[0] && !headless && isUnits(rows[0], rows[1]) ? rows.splice(0, 1) : [];
  const footer = takeFooter(rows, filledIn(first).length);
  if (rows.length === 0) return undefined;

  const totals = rows.filter(isTotal);
  const longer = headless
    ? []
    : rows.filter(({ cells }) => cells.findLastIndex((cell) => cell !== null) >= header.length);
  const notes = [
    at > 0 && `Above the table, and not in it: ${quoted(grid.rows.slice(0, at))}.`,
    headless && 'No header was found, so the columns are numbered.',
    units.length > 0 && `Under the header, and not in the table: ${quoted(units)}.`,
    repeats > 0 && `The header is repeated in ${plural(repeats, 'row')}, left out.`,
    footer.length > 0 && `Below the table, and not in it: ${quoted(footer)}.`,
    totals[0] &&
      `It includes ${plural(totals.length, 'row')} that may be a total of others, such as row ${totals[0].number}.`,
    longer[0] &&
      `It has more cells than the header in ${plural(longer.length, 'row')}, such as row ${longer[0].number}.`,
  ];
  return tableOf(
    grid,
    header,
    rows,
    notes.filter((note) => typeof note === 'string'),
  );
}
