import { expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '@/db/postgres';
import { findDaemon, startPgBouncer } from '../support/daemon';

const possible = process.env.CI || (process.env.TEST_DATABASE_URL && findDaemon('pgbouncer'));

test.runIf(possible)('behind a busy pooler, each statement gets its own answer', async () => {
  const pooler = await startPgBouncer(process.env.TEST_DATABASE_URL);
  onTestFinished(pooler.close);
  const database = await openPostgres(pooler.url, null);
  onTestFinished(database.close);
  const ask = (n) => {
    const values = Array.from({ length: 1 + (n % 3) }, (_, place) => `${n}.${place}`);
    const text = `select ${values.map((_, place) => `$${place + 1}::text`)}`;
    const answer = n % 7 ? database.run(text, values, 'all') : database.transaction((run) => run(text, values, 'all'));
    return answer.then((rows) => expect(rows.flat()).toEqual(values));
  };
  await Promise.all(
    Array.from({ length: 60 }, async (_, asker) => {
      for (let round = 0; round < 20; round++) await ask(asker * 20 + round);
    }),
  );
});
