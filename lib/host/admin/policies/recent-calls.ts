import { and, desc, eq, type SQL, sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { auditEvents, auditPayloads } from '@/db/schema/audit';
import { clientConnections } from '@/db/schema/clients';
import { isAnyOf } from '@/lib/host/audit/find/any-of';
import { ownEvents } from '@/lib/host/audit/find/own-events';
import { batches } from '@/lib/platform/batches';
import { limits } from '@/lib/platform/limits';

export type RecordedCall = {
  eventId: string;
  at: Date;
  member: string | null;
  client: string | null;
  server: string | null;
  tool: string | null;
  conversationId: string | null;
  restricted: boolean | null;
  size: number | null;
};

const BATCH_BYTES = 4 * 2 ** 20;

/** The latest decision of each recent call, newest first. */
export async function recentCalls(tx: Tx, which?: SQL): Promise<RecordedCall[]> {
  const { id, at, callId, conversationId, server, tool, restricted } = auditEvents;
  const { size } = auditPayloads;
  const own = await ownEvents(tx);
  const events = await tx
    .select({
      eventId: id,
      at,
      callId,
      conversationId,
      server,
      tool,
      restricted,
      member: members.email,
      client: clientConnections.name,
      size,
    })
    .from(auditEvents)
    .leftJoin(auditPayloads, and(eq(auditPayloads.orgId, auditEvents.orgId), eq(auditPayloads.eventId, id)))
    .leftJoin(members, and(eq(members.orgId, auditEvents.orgId), eq(members.id, auditEvents.actorId)))
    .leftJoin(clientConnections, eq(clientConnections.id, auditEvents.connection))
    .where(and(own, eq(auditEvents.type, 'call.decided'), which))
    .orderBy(desc(at), desc(id))
    .limit(limits().replayCalls);

  const latest = new Map<string, RecordedCall>();
  let bytes = 0;
  for (const event of events) {
    if (latest.has(event.callId ?? event.eventId)) continue;
    bytes += event.size ?? 0;
    if (bytes > limits().replayBytes) break;
    latest.set(event.callId ?? event.eventId, event);
  }
  return [...latest.values()];
}

export const inBatches = (calls: RecordedCall[]): Generator<RecordedCall[]> =>
  batches(calls, ({ size }) => size ?? 0, { bytes: BATCH_BYTES });

/** As text, for the thread to parse. */
export async function payloadsOf(tx: Tx, calls: RecordedCall[]): Promise<Map<string, string>> {
  const ids = calls.map(({ eventId }) => eventId);
  const rows = await tx
    .select({ eventId: auditPayloads.eventId, body: sql<string>`${auditPayloads.body}::text` })
    .from(auditPayloads)
    .where(isAnyOf(auditPayloads.eventId, ids));
  return new Map(rows.map(({ eventId, body }) => [eventId, body]));
}
