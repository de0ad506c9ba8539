import { and, asc, type Column, desc, gt, lt, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { invalidField, notFound } from '@/lib/platform/errors';

export type Page<Item> = { items: Item[]; next: string | null };

export const NOT_A_CURSOR = 'Give the `next` of the page before.';

export const PageQuery = z.object({
  cursor: z.string().trim().max(400).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
});

export const IdPageQuery = PageQuery.extend({ cursor: z.guid(NOT_A_CURSOR).optional() });

/** JavaScript has years that PostgreSQL does not. */
export const CursorTime = z.iso.datetime().refine((time) => Date.parse(time) >= 0);

/** A cursor of several values, joined by underscores. */
export function parseCursor<Values extends z.ZodTuple>(values: Values, cursor: string): z.output<Values> {
  const { data } = values.safeParse(cursor.split('_'));
  if (data) return data;
  throw invalidField('cursor', NOT_A_CURSOR);
}

/** Makes a page from a query that asked for `limit + 1` rows. */
export function pageOf<Item>(rows: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursorOf(last) : null };
}

type Selection<Row> = {
  where(condition?: SQL): { orderBy(order: SQL): { limit(count: number): PromiseLike<Row[]> } };
};

/** Ids rise with time, so they order a list and mark a place in it. */
const pagesById =
  (beyond: typeof lt, order: typeof desc) =>
  async <Row extends { id: string }>(
    rows: Selection<Row>,
    id: Column,
    { cursor, limit }: z.output<typeof IdPageQuery>,
    which?: SQL,
  ): Promise<Page<Row>> => {
    const rest = rows.where(and(which, cursor ? beyond(id, cursor) : undefined));
    return pageOf(await rest.orderBy(order(id)).limit(limit + 1), limit, (last) => last.id);
  };

export const newestFirst = pagesById(lt, desc);
export const oldestFirst = pagesById(gt, asc);

/** An id from a path. What cannot be an id names nothing, so it is a 404 and never reaches the database. */
export function parseId(text: unknown, what: string): string {
  const id = z.guid().safeParse(text);
  if (!id.success) throw notFound(what);
  return id.data.toLowerCase();
}
