import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';

/** A time by the database's clock, which every replica shares. */
export const fromNow = (ms: number | SQLWrapper): SQL => sql`now() + ${ms}::float8 * interval '1 millisecond'`;
