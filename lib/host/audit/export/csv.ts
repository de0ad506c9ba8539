import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | boolean | null | undefined;

/** Without it, Excel reads the file in the machine's legacy encoding. */
export const BYTE_ORDER_MARK = '\uFEFF';

// Spreadsheets skip leading space, accept full-width signs, and in many locales start a new cell at a semicolon or tab.
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

export function csvRows(rows: Cell[][]): string {
  const inert = rows.map((row) => row.map((cell) => String(cell ?? '').replace(FORMULA_START, "$1'")));
  return stringify(inert, { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });
}
