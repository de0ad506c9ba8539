/** Runs one statement. Rows are arrays for `all` and objects for `execute`, as drizzle's proxy driver expects. */
export type Run = (text: string, params: unknown[], shape: 'all' | 'execute') => Promise<unknown[]>;

/** What PostgreSQL and the embedded database have in common. Both give rows of the same shape. */
export type Driver = {
  kind: 'postgres' | 'embedded';
  run: Run;
  transaction: <T>(work: (run: Run) => Promise<T>) => Promise<T>;
  /** False behind a pooler with no direct address, where nothing that is listened for arrives. */
  canListen: boolean;
  listen: (channel: string, hear: (payload: string) => void) => Promise<void>;
  /** Copies the embedded database beside itself. PostgreSQL's operator makes backups instead. */
  keepCopy?: (label: string) => Promise<void>;
  close: () => Promise<void>;
};
