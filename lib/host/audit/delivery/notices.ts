import { eq, type SQL, sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { pendings } from '@/db/schema/approvals';
import { auditEvents } from '@/db/schema/audit';
import type { EventRow } from '@/lib/host/base/record/envelope';
import { argumentLines, callInWords, findCards } from '@/lib/host/notices/card-facts';
import { CLIENT } from '@/lib/host/policy/levels';
import { allOf } from '@/lib/platform/words';
import type { Notice } from './chat-formats';
import type { Webhook } from './messages';

/**
 * The events that this channel hears of. An approval is one of them once: when it reaches the first of the channel's
 * groups, or, if it needs no group, its requester. A tool that went back to its reviewed definition needs nobody.
 */
export function isNoticeFor({ groups }: Pick<Webhook, 'groups'>): SQL {
  const { type, outcome, subject } = auditEvents;
  const hearsAll = groups.length === 0;
  const heard = hearsAll ? sql`true` : sql`name in ${groups}`;
  return sql`case ${type}
    when 'tool.changed' then ${hearsAll}::boolean and ${outcome} <> 'restored'
    when 'approval.requested' then exists (select from pendings card where card.id = ${subject}::uuid and case
      when card."group" is null then ${hearsAll}::boolean and cardinality(card.approvers) = 0
      else card."group" = coalesce((select min(name) from unnest(card.approvers) name where ${heard}), '') end)
    else false end`;
}

/** `orgUrl` has no slash at its end. Null if the call has been erased meanwhile. */
export async function noticeOf(tx: Tx, webhook: Webhook, event: EventRow, orgUrl: string): Promise<Notice | null> {
  const { type, server, tool, outcome, sources, subject, connection } = event;
  if (type === 'tool.changed') {
    return {
      title: 'A tool has changed',
      text:
        outcome === 'missing'
          ? `${server} no longer has the tool ${tool}.`
          : `The definition of ${tool} on ${server} is no longer the one that was reviewed.`,
      link: { label: 'Review the change', url: `${orgUrl}/admin/review` },
    };
  }
  const [card] = await findCards(tx, eq(pendings.id, subject ?? ''));
  if (!card) return null;
  const others = (sources ?? []).filter((source) => source !== server && source !== CLIENT);
  const reading = others.length > 0 ? `, after reading ${allOf(others)}` : '';
  const needed = card.approvers.map((group) => `someone in ${group}`);
  const lines = [
    `${card.requester} wants to use ${callInWords(card)}${connection ? ' from an MCP client' : ''}${reading}.`,
    ...(needed.length > 0 ? [`It needs the approval of ${allOf(needed)}.`] : []),
    ...(webhook.showArguments ? await argumentLines(tx, card) : []),
  ];
  return {
    title: 'A call is waiting for approval',
    text: lines.join('\n'),
    link: { label: 'Open the inbox', url: `${orgUrl}/inbox` },
  };
}
