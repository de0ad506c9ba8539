export type Cell = string | number | null;

/** A row as it stands in a file. `number` is the one that the person sees beside it. */
export type GridRow = { number: number; cells: Cell[]; hidden?: boolean };

/** A sheet or a CSV file, before its header is found. `decimal` is the mark that its way of saving suggests. */
export type Grid = {
  name: string;
  rows: GridRow[];
  hidden?: boolean;
  hiddenColumns?: Set<number>;
  decimal?: '.' | ',';
};

export type ColumnType = 'integer' | 'real' | 'date' | 'text';
export type Column = { name: string; type: ColumnType; hidden?: boolean };

/** `part` tells it from the other tables of its file. `notes` say what was left out, changed or assumed. */
export type Table = { part: string; hidden?: boolean; columns: Column[]; rows: Cell[][]; notes: string[] };

/** What is kept of a table, and told to a model. Its rows are read again from the file when a query needs them. */
export type TableFacts = Omit<Table, 'rows'> & { rowCount: number; sample: Cell[][] };

/** SQLite's own limit, less one for the column that marks hidden rows. */
export const MOST_COLUMNS = 1_999;

/** Makes each name unlike those before it, whatever their letter case, as SQL needs. */
export function uniqueNames(): (name: string) => string {
  const uses = new Map<string, number>();
  return (wanted) => {
    let [name, count] = [wanted, uses.get(wanted.toLowerCase()) ?? 1];
    while (uses.has(name.toLowerCase())) name = `${wanted}_${++count}`;
    uses.set(name.toLowerCase(), 1).set(wanted.toLowerCase(), count);
    return name;
  };
}
