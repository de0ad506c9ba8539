import {
  and,
  Column,
  DrizzleQueryError,
  eq,
  getTableColumns,
  is,
  Param,
  Placeholder,
  type SQL,
  type SQLWrapper,
  sql,
} from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { PgRemoteDatabase } from 'drizzle-orm/pg-proxy';
import { dialect, type Queries, queriesOn } from './connection';

// Building a query costs drizzle more than running it costs Postgres. The queries of a turn are built once.

type Values = Record<string, unknown>;
type Query<Row> = SQLWrapper & { _?: object & { result?: Row[]; selectedFields?: Values } };

/** It is sent as it is called, so statements run in the order of their calls. A query builder waits for its `await`. */
type Statement<Row = never> = (on: Queries, values?: Values) => Promise<Row[]>;

/** A value that is given, under this name, each time the statement runs. */
export const given = sql.placeholder;

const builder = queriesOn(() => Promise.reject(new Error('This connection only builds queries.')));

/** drizzle's own filling of placeholders would store a null as the JSON value `null`. */
function encoderOf(param: unknown): (values: Values) => unknown {
  if (is(param, Placeholder)) return (values) => values[param.name];
  if (!is(param, Param)) return () => param;
  const { name } = param.value as Placeholder;
  return (values) => (values[name] === null ? null : param.encoder.mapToDriverValue(values[name]));
}

function compile<Row>(query: Query<Row>): Statement<Row> {
  const { sql: text, params } = dialect.sqlToQuery(query.getSQL());
  const encoders = params.map(encoderOf);
  const fields = Object.entries(query._?.selectedFields ?? {}).map(([name, field], index) => ({
    name,
    index,
    column: is(field, Column) && field,
  }));
  const decode = (cells: unknown[]): Row => {
    const row: Values = {};
    for (const { name, index, column } of fields) {
      const cell = cells[index];
      row[name] = cell !== null && column ? column.mapFromDriverValue(cell) : cell;
    }
    return row as Row;
  };
  return async ({ run }, values = {}) => {
    const encoded = encoders.map((encode) => encode(values));
    try {
      return ((await run(text, encoded, 'all')) as unknown[][]).map(decode);
    } catch (error) {
      throw new DrizzleQueryError(text, [], error as Error);
    }
  };
}

/** A query that is built on first use. Its selection must be flat, and only its columns are decoded. */
export function statement<Row = never>(build: (db: PgRemoteDatabase) => Query<Row>): Statement<Row> {
  let compiled: Statement<Row> | undefined;
  return (on, values) => {
    compiled ??= compile(build(builder));
    return compiled(on, values);
  };
}

/** A statement for each set of names that it is run with. `build` gets a placeholder for each. */
function statementByNames(build: (names: Record<string, Placeholder>) => SQLWrapper): Statement {
  const compiled = new Map<string, Statement>();
  return (on, values = {}) => {
    const names = Object.keys(values).filter((name) => values[name] !== undefined);
    const key = names.sort().join();
    if (!compiled.has(key)) compiled.set(key, compile(build(Object.fromEntries(names.map((n) => [n, given(n)])))));
    return (compiled.get(key) as Statement)(on, values);
  };
}

/** Inserts one row. It must bring its own id. */
export const rowInserter = (table: PgTable): Statement => statementByNames((row) => builder.insert(table).values(row));

/** Updates the row that `keys` name with the other values. `computed` holds SQL for values that are not set as given. */
export function rowUpdater(table: PgTable, keys: string[], computed: Record<string, SQL> = {}): Statement {
  const columns: Record<string, PgColumn> = getTableColumns(table);
  const row = and(...keys.map((key) => eq(columns[key] as PgColumn, given(key))));
  return statementByNames((values) => {
    const changed = Object.entries(values).filter(([name]) => !keys.includes(name));
    const changes = Object.fromEntries(changed.map(([name, value]) => [name, computed[name] ?? value]));
    return builder.update(table).set(changes).where(row);
  });
}
