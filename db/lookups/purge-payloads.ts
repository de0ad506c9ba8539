import { sql } from 'drizzle-orm';
import { asOwner } from '../connection';

const PAGE = 5000;

/**
 * The only statement that deletes from the audit. The application's role may not, so it runs as the owner, and takes
 * what to delete from a sealed erasure event, never from its caller. It spares what a held member did, what was done
 * to them, the hold's own event, and all that happened in their conversations. Does one page of the events after
 * `afterId`, and returns the id to go on from, or null at the end.
 */
export async function purgePayloads(orgId: string, erasureId: string, afterId: string | null): Promise<string | null> {
  const resume = afterId
    ? sql`and (e.at, e.id) > ((select at from audit_events where org_id = ${orgId} and id = ${afterId}), ${afterId}::uuid)`
    : sql``;
  const [last] = await asOwner().execute<{ id: string }>(sql`
    with erasure as (
      select e.erases_before as before, e.erases_member as member
      from audit_events e join audit_seals s on s.org_id = e.org_id and s.event_id = e.id
      where e.org_id = ${orgId} and e.id = ${erasureId}
    ), held as (
      select id, member_id from holds where org_id = ${orgId} and lifted_at is null
    ), page as (
      select e.id, e.at, e.actor_id, e.type, e.subject, e.conversation_id, coalesce(e.conversation_id, e.call_id) as place
      from audit_events e
      where e.org_id = ${orgId} and e.at < (select before from erasure) ${resume}
      order by e.at, e.id limit ${sql.raw(String(PAGE))}
    ), deleted as (
      delete from audit_payloads where org_id = ${orgId} and event_id = any (array(
        select page.id from page, erasure
        where (erasure.member is null or (page.actor_id = erasure.member and page.place is not null)
            or (page.type = 'approval.answered' and page.subject = erasure.member::text))
          and not exists (select from held where member_id = page.actor_id or page.subject in (member_id::text, held.id::text)
            or member_id = (select c.member_id from conversations c where c.org_id = ${orgId} and c.id = page.conversation_id))))
    )
    select id from page order by at desc, id desc limit 1`);
  return last?.id ?? null;
}
