import { type SQL, sql } from 'drizzle-orm';
import type { AnyPgColumn } from 'drizzle-orm/pg-core';

/**
 * As `inArray` for ids, but with one parameter, so that lists of every length share a prepared statement. Without the
 * subquery, a plan that filters would parse the list again for every row.
 */
export function isAnyOf(column: AnyPgColumn, ids: string[]): SQL {
  return sql`${column} = any ((select ${`{${ids.join(',')}}`}::text::uuid[])::uuid[])`;
}
