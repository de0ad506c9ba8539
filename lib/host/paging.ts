import { z } from 'zod';
import { notFound } from '@/lib/platform/errors';

export type Page<Item> = { items: Item[]; next: string | null };

export const PageQuery = z.object({
  cursor: z.string().trim().max(400).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
});

/** Makes a page from a query that asked for `limit + 1` rows. */
export function pageOf<Item>(rows: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursorOf(last) : null };
}

/** An id from a path. What cannot be an id names nothing, so it is a 404 and never reaches the database. */
export function parseId(text: unknown, what: string): string {
  const id = z.guid().safeParse(text);
  if (!id.success) throw notFound(what);
  return id.data.toLowerCase();
}
