import postgres from 'postgres';
import type { Driver, Run } from './driver';

const runOn =
  (sql: Pick<postgres.Sql, 'unsafe'>): Run =>
  (text, params, shape) => {
    const query = sql.unsafe(text, params as never[], { prepare: true });
    return (shape === 'all' ? query.values() : query).execute();
  };

export function openPostgres(url: string): Driver {
  const sql = postgres(url, { max: 16, onnotice: () => {} });
  // drizzle has already turned JSON values into text.
  for (const type of [114, 3802]) sql.options.serializers[type] = (text: unknown) => text;
  return {
    kind: 'postgres',
    run: runOn(sql),
    transaction: async (work) => (await sql.begin(async (tx) => ({ value: await work(runOn(tx)) }))).value,
    listen: async (channel, hear) => void (await sql.listen(channel, hear)),
    close: () => sql.end({ timeout: 5 }),
  };
}
