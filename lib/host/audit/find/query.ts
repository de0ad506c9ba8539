import { and, desc, eq, getTableColumns, gte, inArray, lt, not, type SQL, sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { auditSources, callDestinations, callVerdicts, auditEvents as events } from '@/db/schema/audit';
import { type Actor, may } from '@/lib/host/base/access/actor';
import type { EventRow } from '@/lib/host/base/record/envelope';
import { keyOf } from '../destinations/keys';
import { type CallVerdict, isVerdict } from '../flows/verdict';
import type { Filters } from './filters';
import { connectionsNamed, membersNamed, toolsNamed } from './names';
import { ownEvents } from './own-events';
import { searchFor } from './search';
import { oldestFirst } from './view';

export type Position = { at: string; id: string };

/** One way to pass the filters. With a verdict, the events are first decisions of calls that came to it. */
type Way = { condition: SQL | undefined; verdict?: CallVerdict };

/** Whether these filters read what is worked out at sealing. */
export const needsSealing = ({ q, tool, outcome }: Filters): boolean => Boolean(q || tool) || isVerdict(outcome);

/** The newest events that pass the filters and come before a position. */
export async function findEvents(
  tx: Tx,
  reader: Actor,
  filters: Filters,
  before: Position | null,
  limit: number,
): Promise<EventRow[]> {
  const closed = filters.destination && !may(reader, 'audit:restricted');
  const common = and(
    await ownEvents(tx),
    await conditionsOf(tx, filters),
    closed ? not(callDestinations.restricted) : undefined,
  );
  const once = filters.oncePerCall ? notDecidedBefore(filters) : undefined;
  const { eventId, conditions } = filters.q ? await searchFor(tx, filters.q) : { conditions: [undefined] };
  const searches = [...conditions.map((search) => and(search, once)), ...(eventId ? [eq(events.id, eventId)] : [])];
  // Alternatives are asked for one by one and merged here. Joined by OR, none could use its index for the order.
  const pages = await Promise.all(
    searches.flatMap((search) =>
      waysOf(filters).map(({ condition, verdict }) =>
        newest(tx, filters, { condition: and(common, search, condition), verdict }, before, limit),
      ),
    ),
  );
  const rows = new Map(pages.flat().map((row) => [row.id, row]));
  return [...rows.values()].sort(oldestFirst).reverse().slice(0, limit);
}

/**
 * Only `call.decided` has a decision, and its outcome is its call's verdict. Ways that cannot match are left out, because
 * Postgres would read the whole record to find that out.
 */
function waysOf({ type, decision, outcome }: Filters): Way[] {
  const types = type ? [...new Set(type.split(/[\s,]+/))] : [undefined];
  return types.flatMap((type): Way[] => {
    const ofType = type === undefined ? undefined : eq(events.type, type);
    const mayBeDecision = type === undefined || type === 'call.decided';
    if (!outcome) return decision && !mayBeDecision ? [] : [{ condition: ofType }];
    return [
      ...(type === 'call.decided' || decision ? [] : [{ condition: and(ofType, eq(events.outcome, outcome)) }]),
      ...(mayBeDecision && isVerdict(outcome) ? [{ condition: undefined, verdict: outcome }] : []),
    ];
  });
}

/** Under a filter by decision or destination, only an earlier decision that passes it stands for the call. */
function notDecidedBefore({ decision, destination }: Filters): SQL {
  const wasForIt =
    destination &&
    sql`and exists (select from call_destinations named
    where named.event_id = earlier.id and named.destination = ${keyOf(destination)})`;
  return sql`case when ${events.type} = 'call.decided' then (
    select bool_or(earlier.type = 'call.decided' and (earlier.at, earlier.id) < (${events.at}, ${events.id})
      ${decision ? sql`and earlier.decision = ${decision}` : sql``} ${wasForIt || sql``})
    from audit_events earlier where earlier.call_id = ${events.callId}) end is not true`;
}

function newest(
  tx: Tx,
  { source, destination, server, from, to }: Filters,
  { condition, verdict }: Way,
  before: Position | null,
  limit: number,
): Promise<EventRow[]> {
  let query = tx.select(getTableColumns(events)).from(events).$dynamic();
  if (verdict)
    query = query.innerJoin(callVerdicts, and(eq(callVerdicts.eventId, events.id), eq(callVerdicts.verdict, verdict)));
  if (source)
    query = query.innerJoin(auditSources, and(eq(auditSources.eventId, events.id), eq(auditSources.source, source)));
  if (destination) {
    const isForIt = eq(callDestinations.destination, keyOf(destination));
    query = query.innerJoin(callDestinations, and(eq(callDestinations.eventId, events.id), isForIt));
  }
  const beside = destination ? callDestinations : verdict ? callVerdicts : source ? auditSources : null;
  const [at, id] = beside ? [beside.at, beside.eventId] : [events.at, events.id];
  return query
    .where(
      and(
        condition,
        server ? eq(source ? auditSources.server : events.server, server) : undefined,
        from && gte(at, from),
        to && lt(at, to),
        before ? sql`(${at}, ${id}) < (${before.at}::text::timestamptz, ${before.id}::uuid)` : undefined,
      ),
    )
    .orderBy(desc(at), desc(id))
    .limit(limit);
}

async function conditionsOf(tx: Tx, filters: Filters): Promise<SQL | undefined> {
  const { actor, client, kind, tool, crossServer, decision, callId, conversationId } = filters;
  return and(
    actor ? inArray(events.actorId, await membersNamed(tx, actor, { strict: true })) : undefined,
    client ? inArray(events.connection, await connectionsNamed(tx, client)) : undefined,
    kind ? eq(events.kind, kind) : undefined,
    tool ? inArray(events.tool, await toolsNamed(tx, tool, { whole: true })) : undefined,
    crossServer === undefined
      ? undefined
      : crossServer
        ? sql`${events.crossServer}`
        : sql`${events.crossServer} is not true`,
    decision && eq(events.decision, decision),
    callId ? eq(events.callId, callId) : undefined,
    conversationId ? eq(events.conversationId, conversationId) : undefined,
  );
}
