import { eq, type SQL, sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { auditEvents } from '@/db/schema/audit';

/**
 * A condition for a query whose best plan depends on how large this organisation's record is, and on how rare each value
 * is in it. Row-level security hides the organisation from the planner, which takes it for one of average size, and a
 * cached plan knows no values at all. So this names it, and has the rest of the transaction planned afresh.
 */
export async function ownEvents(tx: Tx): Promise<SQL> {
  await tx.execute(sql`set local plan_cache_mode = force_custom_plan`);
  return eq(auditEvents.orgId, tx.orgId);
}
