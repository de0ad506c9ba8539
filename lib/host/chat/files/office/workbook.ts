import { plural } from '@/lib/platform/words';
import { shapeTable } from '../../tables/shape';
import type { Grid, GridRow } from '../../tables/table';
import { heading, hidden, hiddenIf, paragraph, tableRow, withoutMarks } from '../markup';
import type { Contents } from '../report';

/** `extras` are what it holds besides cells, as text. `uncalculated` counts formulas that were saved with no value. */
export type Sheet = Grid & { hiddenColumns: Set<number>; extras: string[]; uncalculated: number };

export const newSheet = (name: string, isHidden: boolean): Sheet => ({
  name: withoutMarks(name),
  hidden: isHidden,
  rows: [],
  hiddenColumns: new Set(),
  extras: [],
  uncalculated: 0,
});

/** A table that is longer than this as text is left to queries. */
const LONGEST = 20_000;
const ROWS_SHOWN = 6;

export const columnLetters = (index: number): string =>
  (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function rowsText({ rows, hiddenColumns }: Sheet, isTable: boolean): string {
  const line = ({ number, cells, hidden: isHidden }: GridRow): string =>
    hiddenIf(
      isHidden,
      `${number} ${tableRow(cells.map((cell, column) => hiddenIf(hiddenColumns.has(column), String(cell ?? ''))))}`,
    );
  const lines: string[] = [];
  let length = 0;
  for (const row of rows) {
    const text = line(row);
    lines.push(text);
    length += text.length;
    if (!isTable || length <= LONGEST || rows.length <= ROWS_SHOWN) continue;
    const rest = rows.slice(ROWS_SHOWN);
    const unseen = rest.filter((each) => each.hidden).map(({ number }) => number);
    const columns = [...hiddenColumns]
      .filter((column) => rest.some(({ cells }) => cells[column] != null))
      .map(columnLetters);
    return [
      ...rows.slice(0, ROWS_SHOWN).map(line),
      `[${plural(rest.length, 'more row')}, not shown here. Use query_data.]`,
      unseen.length > 0 ? hidden(`${plural(unseen.length, 'row')} of those, from row ${unseen[0]}`) : '',
      columns.length > 0 ? hidden(`column ${columns.join(', ')} of those`) : '',
    ].join('\n');
  }
  return lines.join('\n');
}

/** Every sheet as text, with the number of each row, and as a table if it holds one. */
export function workbookOf(sheets: Sheet[]): Omit<Contents, 'mediaType'> {
  const tables = sheets.map(shapeTable);
  const texts = sheets.map((sheet, index) => {
    const parts = [rowsText(sheet, tables[index] !== undefined), ...sheet.extras].map(paragraph).join('');
    return hiddenIf(sheet.hidden, heading(2, `Sheet: ${sheet.name}`) + parts);
  });
  const count = sheets.reduce((sum, sheet) => sum + sheet.uncalculated, 0);
  const text = `It was saved with no value for ${plural(count, 'formula')}, so those cells are empty. Open it in a spreadsheet program, save it and attach that.`;
  return {
    text: texts.join(''),
    tables: tables.filter((table) => table !== undefined),
    notices: count > 0 ? [{ label: 'Formulas without values', text }] : [],
  };
}
