import { and, eq } from 'drizzle-orm';
import { commitLater, inOrg, only, type Tx } from '@/db/in-org';
import { lapsed, orgsWithLapsedKeys } from '@/db/lookups/idempotency';
import { keyedRequests } from '@/db/schema/idempotency';
import { HOUR_MS } from '@/lib/platform/durations';
import { invalid } from '@/lib/platform/errors';
import type { Job } from '@/lib/platform/jobs';

/** A request that came with an `Idempotency-Key`. */
export type KeyedRequest = Pick<typeof keyedRequests.$inferSelect, 'memberId' | 'id' | 'fingerprint'>;

/**
 * Does `work` unless this request has been carried out, and then gives the first answer, which must be plain JSON.
 * Call it before taking any lock. The key commits with the work, so a crash or a refusal leaves neither, and a
 * concurrent repeat waits on the key's row until it knows which.
 */
export async function once<T>(tx: Tx, request: KeyedRequest | undefined, work: () => Promise<T>): Promise<T> {
  if (!request) return work();
  const isIt = and(eq(keyedRequests.memberId, request.memberId), eq(keyedRequests.id, request.id));
  const claimed = await tx
    .insert(keyedRequests)
    .values(request)
    .onConflictDoNothing()
    .returning({ id: keyedRequests.id });
  if (claimed.length === 0) {
    const first = only(await tx.select().from(keyedRequests).where(isIt));
    if (first.fingerprint !== request.fingerprint)
      throw invalid('idempotency_key_reused', 'This Idempotency-Key came with a different request. Use a new one.');
    return first.answer as T;
  }
  // The answer is still to be written, so the work may not end the transaction.
  const mayCommit = commitLater(tx);
  const answer = await work();
  mayCommit();
  await tx.commitWith(tx.update(keyedRequests).set({ answer }).where(isIt).execute());
  return answer;
}

export async function forgetLapsedKeys(): Promise<void> {
  for (const orgId of await orgsWithLapsedKeys()) await inOrg(orgId, (tx) => tx.delete(keyedRequests).where(lapsed()));
}

export const idempotencyJobs = (): Job[] => [{ name: 'lapsed-request-keys', everyMs: HOUR_MS, run: forgetLapsedKeys }];
