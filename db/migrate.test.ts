import { cp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '@/e2e/support/database';
import { openEmbedded } from './embedded';
import { appliedMigrations, migrate } from './migrate';

const first = { hash: 'first', sql: ['create table notes (text text)', "insert into notes values ('kept')"] };
const second = { hash: 'second', sql: ['delete from notes'] };
const broken = { hash: 'broken', sql: ['delete from notes', 'select nonsense'] };

test('embedded data is copied before a migration, a failed one changes nothing, and going back is refused', async () => {
  const { env, drop } = await createDatabase('embedded');
  onTestFinished(drop);
  const folder = env.GATEHOUSE_DATA_DIR;
  const copies = async () => (await readdir(folder)).filter((name) => name.startsWith('database-'));
  const notes = (database) => database.run('select text from notes', [], 'all');

  const database = await openEmbedded(folder);
  await migrate(database, [first]);
  await migrate(database, [first]);
  expect(await copies()).toEqual([]);

  await expect(migrate(database, [first, broken])).rejects.toThrow('nonsense');
  expect(await notes(database)).toEqual([['kept']]);

  await migrate(database, [first, second]);
  expect(await notes(database)).toEqual([]);
  expect(await copies()).toEqual(['database-before-migration-1']);
  await expect(migrate(database, [first])).rejects.toThrow('made by a newer version');
  await expect(migrate(database, [first, broken])).rejects.toThrow('made by a different build');
  await database.close();

  await rm(join(folder, 'database'), { recursive: true });
  await cp(join(folder, 'database-before-migration-1'), join(folder, 'database'), { recursive: true });
  const copy = await openEmbedded(folder);
  expect([await notes(copy), await appliedMigrations(copy.run)]).toEqual([[['kept']], ['first']]);
  await copy.close();
});
