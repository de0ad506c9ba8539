import { desc } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { auditCheckpoints } from '@/db/schema/audit';
import type { Checkpoint } from './format';

export function checkpointOf(row: typeof auditCheckpoints.$inferSelect): Checkpoint {
  const { orgId, firstSeq, lastSeq, previous, hash, sealedAt, erasures, signature } = row;
  return {
    line: 'checkpoint',
    org: orgId,
    firstSeq,
    lastSeq,
    previous,
    hash,
    sealedAt: sealedAt.toISOString(),
    erasures: erasures ?? [],
    signature,
  };
}

export async function latestCheckpoint(tx: Tx): Promise<Checkpoint | null> {
  const [row] = await tx.select().from(auditCheckpoints).orderBy(desc(auditCheckpoints.lastSeq)).limit(1);
  return row ? checkpointOf(row) : null;
}
