import { type SQL, sql } from 'drizzle-orm';
import type { AnyPgColumn } from 'drizzle-orm/pg-core';

/** As `inArray` for ids, but with one parameter, so that lists of every length share a prepared statement. */
export function isAnyOf(column: AnyPgColumn, ids: string[]): SQL {
  return sql`${column} = any (${`{${ids.join(',')}}`}::text::uuid[])`;
}
