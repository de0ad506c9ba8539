import { z } from 'zod';

// A backup is gzipped JSON Lines: this header; for each table, its name and then its rows; and an end mark.
// A row is an array of each column's text, which both databases read back exactly.

export const Header = z.object({
  format: z.literal('gatehouse-backup/1'),
  createdAt: z.iso.datetime(),
  /** The hashes of the migrations that give the tables their shape. */
  migrations: z.array(z.string()).min(1),
});

export type Header = z.output<typeof Header>;

export const Mark = z.union([z.object({ table: z.string() }), z.object({ end: z.literal(true) })]);

export type Progress = (table: string, rows: number) => void;
