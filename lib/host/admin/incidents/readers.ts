import { sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { ownEvents } from '@/lib/host/audit/find/own-events';

/** A server's results from `since` on. Once the quarantine is lifted, later ones are no part of the incident. */
export type Incident = { server: string; since: Date; liftedAt?: Date | null };

/** A chat, or a run of one member's calls from MCP clients, that read the server. */
export type Reader = {
  conversationId: string;
  memberId: string;
  email: string;
  client: boolean;
  firstReadAt: string;
  reads: number;
};

/**
 * In the order in which they first read it. The stored calls know of copies, and the audit of deleted chats. There a
 * failed call counts, since an error's text can carry an instruction too.
 */
export async function readersOf(tx: Tx, { server, since, liftedAt }: Incident): Promise<Reader[]> {
  const span = sql`between ${since.toISOString()}::timestamptz and ${liftedAt?.toISOString() ?? 'infinity'}::text::timestamptz`;
  const own = await ownEvents(tx);
  const rows = await tx.execute<Omit<Reader, 'firstReadAt'> & { ms: number }>(sql`
    with reads as materialized (
      select c.conversation_id, v.member_id, v.door = 'clients' as client, c.finished_at as at, c.id as call_id
      from calls c join conversations v on v.org_id = c.org_id and v.id = c.conversation_id
      where c.org_id = ${tx.orgId} and c.server = ${server} and json_typeof(c.source) = 'object' and c.finished_at ${span}
      union all
      select conversation_id, actor_id, connection is not null, at, call_id from audit_events
      where ${own} and server = ${server} and type = 'call.finished' and outcome in ('done', 'failed') and at ${span}
        and conversation_id is not null
        and not exists (select from calls c where c.conversation_id = audit_events.conversation_id and c.id = audit_events.call_id)
    )
    select conversation_id as "conversationId", member_id as "memberId", email, bool_or(client) as client,
      extract(epoch from min(at))::float8 * 1000 as ms, count(distinct call_id)::integer as reads
    from reads join members on members.org_id = ${tx.orgId} and members.id = member_id
    group by 1, 2, 3 order by ms, 1`);
  return rows.map(({ ms, ...row }) => ({ ...row, firstReadAt: new Date(Math.round(ms)).toISOString() }));
}

export const countsOf = (readers: Reader[]): { members: number; conversations: number } => ({
  members: new Set(readers.map(({ memberId }) => memberId)).size,
  conversations: readers.length,
});
