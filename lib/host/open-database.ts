import { openDatabase } from '@/db/connection';
import { migrate } from '@/db/migrate';
import { secretFile } from '@/lib/platform/secret';
import { requireRightSecret } from './keys/check-secret';

/** Opens the database for the host or an operator's command: migrated, and only with the right secret. */
export async function openHostDatabase(): Promise<void> {
  // A missing or short secret is reported before anything is touched.
  secretFile();
  const database = await openDatabase();
  await migrate(database);
  await requireRightSecret(database.run);
}
