import { clip } from '@/lib/platform/clip';
import { plural } from '@/lib/platform/words';
import { type DateOrder, readDate } from './dates';
import { type Amount, type DecimalMark, isCode, readAmount } from './numbers';
import type { Cell, ColumnType } from './table';

// A column is read as a whole, since one value such as 1.234 or 01/02/2024 does not say how to read it.

/** How a table writes its values, where they show it. `usual` is the decimal mark to assume where they do not. */
export type Habits = { decimal?: DecimalMark; usual?: DecimalMark; order?: DateOrder };

export type Typed = { type: ColumnType; cells: Cell[]; notes: string[] };

const MISSING = /^(?:[-–—?]|n\/?a|n\.a\.|null|none|nan|#[A-Z/0]+[!?]?)$/i;
/** A column in which fewer of the values than this are numbers, or dates, is text. */
const LEAST_SHARE = 0.6;

const isText = (cell: Cell): cell is string => typeof cell === 'string';

/** The one of two ways of reading that more values demand. */
function demanded<Way>(
  texts: string[],
  [first, second]: [Way, Way],
  read: (text: string, way: Way) => unknown,
): Way | undefined {
  let lead = 0;
  for (const text of texts) lead += Number(read(text, first) !== undefined) - Number(read(text, second) !== undefined);
  return lead === 0 ? undefined : lead > 0 ? first : second;
}

const matching = (cells: Cell[], pattern: RegExp): string[] =>
  cells.filter((cell): cell is string => isText(cell) && pattern.test(cell));

/** What this column's own values show. */
export function habitsOf(cells: Cell[]): Habits {
  return {
    decimal: demanded<DecimalMark>(matching(cells, /[.,]\d/), ['.', ','], readAmount),
    order: demanded<DateOrder>(matching(cells, /^\d\d?[-/]\d/), ['day-first', 'month-first'], readDate),
  };
}

/** Reads each text of a column, or gives up as soon as too many cannot be read. Marks for "no value" become null. */
function readAll(
  cells: Cell[],
  read: (cell: string | number) => Cell | undefined,
): { cells: Cell[]; odd: number[] } | undefined {
  const values = cells.map((cell) => (isText(cell) && MISSING.test(cell) ? null : cell));
  const filled = values.filter((cell) => cell !== null).length;
  const odd: number[] = [];
  for (const [index, cell] of values.entries()) {
    const value = cell === null ? null : read(cell);
    if (value !== undefined) values[index] = value;
    else if (odd.push(index) > filled * (1 - LEAST_SHARE)) return undefined;
  }
  return filled > 0 ? { cells: values, odd } : undefined;
}

type Reading = { cells: Cell[]; habits: Habits; rowNumber: (index: number) => number };

function oddNote({ cells, rowNumber }: Reading, odd: number[], what: string): string[] {
  const [first] = odd;
  const marks = matching(cells, MISSING);
  const blanks =
    marks.length > 0 ? [`has ${plural(marks.length, 'mark')} such as “${marks[0]}”, read as no value.`] : [];
  if (first === undefined) return blanks;
  const example = `“${clip(String(cells[first]), 40)}” in row ${rowNumber(first)}`;
  return [
    ...blanks,
    `has ${plural(odd.length, 'value')} that cannot be read as ${what} and stayed text, such as ${example}.`,
  ];
}

function asNumbers(reading: Reading): Typed | undefined {
  const { cells, habits } = reading;
  if (cells.some((cell) => isText(cell) && isCode(cell))) return undefined;
  const mark = habits.decimal ?? habits.usual ?? '.';
  const units = new Set<string>();
  let doubtful: [string, Amount] | undefined;
  const read = readAll(cells, (cell) => {
    if (!isText(cell)) return cell;
    const amount = readAmount(cell, mark);
    if (amount?.unit) units.add(amount.unit);
    // In a file that commas divide, a full stop is beyond doubt.
    if (amount && !habits.decimal && (habits.usual === '.' ? /,/ : /[.,]/).test(cell)) doubtful ??= [cell, amount];
    return amount?.value;
  });
  if (!read) return undefined;
  if (units.size > 1)
    return { ...asText(cells), notes: [`mixes ${[...units].slice(0, 5).join(' and ')}, so it stayed text.`] };
  const notes = [
    ...oddNote(reading, read.odd, 'numbers'),
    ...[...units].map((unit) => (unit === '%' ? 'holds percentages as fractions: 5% is 0.05.' : `is in ${unit}.`)),
  ];
  if (doubtful)
    notes.push(
      `can be read two ways: “${doubtful[0]}” was taken as ${doubtful[1].value}. If that is wrong, attach the file as an Excel workbook.`,
    );
  const whole = read.cells.every((cell) => typeof cell !== 'number' || Number.isSafeInteger(cell));
  return { type: whole ? 'integer' : 'real', cells: read.cells, notes };
}

function asDates(reading: Reading): Typed | undefined {
  const { cells, habits } = reading;
  const read = readAll(cells, (cell) => (isText(cell) ? readDate(cell, habits.order ?? 'day-first') : undefined));
  if (!read) return undefined;
  const doubtful = habits.order
    ? undefined
    : matching(cells, /^\d\d?[-/]\d/).find((text) => readDate(text, 'day-first') !== readDate(text, 'month-first'));
  if (!doubtful) return { type: 'date', cells: read.cells, notes: oddNote(reading, read.odd, 'dates') };
  const note = `stayed text, since “${doubtful}” could have the day or the month first. Say which, or save dates as 2024-12-31.`;
  return { ...asText(cells), notes: [note] };
}

const asText = (cells: Cell[]): Typed => ({
  type: 'text',
  cells: cells.map((cell) => (cell === null ? null : String(cell))),
  notes: [],
});

/** Each note reads on from the column's name. */
export const typeColumn = (reading: Reading): Typed => asNumbers(reading) ?? asDates(reading) ?? asText(reading.cells);
