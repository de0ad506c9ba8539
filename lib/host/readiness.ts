import { setTimeout } from 'node:timers/promises';
import { databaseAnswers } from '@/db/connection';
import { unavailable } from '@/lib/platform/errors';
import { lifecycle } from '@/lib/platform/lifecycle';

/** Shorter than the time for which a load balancer's probe usually waits. */
const PROBE_MS = 3000;

/** Throws, with the reason, unless this replica should be sent new requests. */
export async function requireReady(): Promise<void> {
  if (lifecycle.stopping) throw unavailable('stopping', 'This replica is shutting down.');
  if (!(await Promise.race([databaseAnswers(), setTimeout(PROBE_MS, false, { ref: false })]))) {
    throw unavailable('database_unavailable', 'The database does not answer.');
  }
}
