import type { Run } from '../driver';

export type Table = { name: string; columns: { name: string; type: string }[] };

/** Every table that holds data, and its stored columns. Names come quoted, ready for use in SQL. */
export async function listTables(run: Run): Promise<Table[]> {
  const query = `select quote_ident(c.relname) as name,
      json_agg(json_build_object('name', quote_ident(a.attname), 'type', format_type(a.atttypid, a.atttypmod))
        order by a.attnum) as columns
    from pg_class c join pg_attribute a on a.attrelid = c.oid
    where c.relnamespace = 'public'::regnamespace and c.relkind = 'r' and c.relname <> 'migrations'
      and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''
    group by c.relname order by c.relname`;
  return (await run(query, [], 'execute')) as Table[];
}
