import { and, eq, isNull, lte, sql } from 'drizzle-orm';
import { asOwner } from '../connection';
import { orgs } from '../schema/orgs';
import { servers } from '../schema/servers';

/** Servers that are due a check, longest overdue first. Nothing is sent to a paused one. */
export function dueServers(limit: number): Promise<{ orgId: string; serverId: string }[]> {
  const inUse = and(isNull(servers.removedAt), isNull(servers.pausedAt), isNull(orgs.suspendedAt));
  return asOwner()
    .select({ orgId: servers.orgId, serverId: servers.id })
    .from(servers)
    .innerJoin(orgs, eq(orgs.id, servers.orgId))
    .where(and(inUse, lte(servers.dueAt, sql`now()`)))
    .orderBy(servers.dueAt)
    .limit(limit);
}
