/** Runs one statement. Rows are arrays for `all` and objects for `execute`, as drizzle's proxy driver expects. */
export type Run = (text: string, params: unknown[], shape: 'all' | 'execute') => Promise<unknown[]>;

/**
 * Ends a transaction with its last statements, which have just been started and need no answer first. The COMMIT may
 * travel with them, and happens only if they all succeed. Nothing may follow.
 */
export type CommitWith = (writes: Promise<unknown>) => Promise<void>;

/** For where nothing is gained, or more follows: the COMMIT comes later, by itself. */
export const awaitWrites: CommitWith = async (writes) => void (await writes);

/** What PostgreSQL and the embedded database have in common. Both give rows of the same shape. */
export type Driver = {
  kind: 'postgres' | 'embedded';
  run: Run;
  transaction: <T>(work: (run: Run, commitWith: CommitWith) => Promise<T>) => Promise<T>;
  /** False behind a pooler with no direct address, where nothing that is listened for arrives. */
  canListen: boolean;
  listen: (channel: string, hear: (payload: string) => void) => Promise<void>;
  /** Copies the embedded database beside itself. PostgreSQL's operator makes backups instead. */
  keepCopy?: (label: string) => Promise<void>;
  close: () => Promise<void>;
};
