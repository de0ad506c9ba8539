import { sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { models } from '@/db/schema/models';
import { orgs } from '@/db/schema/orgs';

/** Drops keys that can no longer be decrypted. The models stay, so an admin only has to enter each key again. */
export async function forgetSecrets(tx: Tx): Promise<void> {
  await tx.update(models).set({ secrets: null });
  await tx.update(orgs).set({ catalogVersion: sql`${orgs.catalogVersion} + 1` });
}
