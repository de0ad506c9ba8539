import type { CallResult, ContentBlock, ToolDefinition } from '@/lib/client/requests';
import { checkOutput } from '@/lib/client/schema';
import { explanation, type FinishedCall, onlyReads } from '@/lib/host/gate/call';
import type { Card } from '@/lib/host/gate/card';
import { issuerOf } from '@/lib/host/identity/clients/addresses';
import { mayUseResource } from '@/lib/host/policy/access';
import { CLIENT } from '@/lib/host/policy/levels';
import { blockingSource, type Reason, remedy } from '@/lib/host/policy/reasons';
import { MINUTE_MS } from '@/lib/platform/durations';
import { isRecord, stringifyJson } from '@/lib/platform/json';
import { allOf } from '@/lib/platform/words';
import type { Reply, Waiting } from './errand';
import type { Offer } from './offer';

// What a client's model reads. Each text says whether the call ran, and what to do next.

const LONGEST_EDIT = 20_000;
/** Past this, a repeat may be meant as a new call. */
const RECENT_MS = 10 * MINUTE_MS;

const pageOf = ({ rules }: Offer, path: string): string => `${issuerOf(rules.standing.orgSlug)}/${path}`;

function needOf({ kind, group, server }: Card): string {
  if (kind === 'sign-in') return `the person to sign in to ${server}`;
  if (kind === 'input') return `the person to answer a question from ${server}`;
  return group ? `a second person, from ${group}, to approve it` : 'the person to approve it';
}

export function waitingFor(offer: Offer, { callId, cards }: Waiting): string {
  const needs = allOf(new Set(cards.map(needOf)));
  return `It is waiting for ${needs} in Gatehouse: ${pageOf(offer, `inbox/${callId}`)}`;
}

function waitingText(offer: Offer, waiting: Waiting): string {
  const again = 'make exactly the same call again. That rejoins this one, so it is sent only once.';
  if (waiting.cards.length === 0) return `This call has no result yet, and Gatehouse is restarting. Now ${again}`;
  const state = waiting.cards.some(({ held }) => held) ? 'has not finished' : 'has not run';
  return `This call ${state}. ${waitingFor(offer, waiting)}\nShow the person that link. Then ${again}`;
}

function adviceOn(offer: Offer, reason: Reason): string | null {
  const clients = pageOf(offer, 'account/clients');
  if (reason.code === 'server_switched_off') return `The person can choose this client’s servers at ${clients}`;
  const source = blockingSource(reason);
  if (source === null) return remedy(reason);
  if (source === CLIENT) return 'No client can make this call. The person can try Gatehouse’s own chat.';
  return `What any of this person’s clients has read counts for all of them, and reconnecting does not clear it. Only the person can: they begin a new session in each client, and choose Start afresh at ${clients}`;
}

/** What Gatehouse has to say beside a result. */
function notesOn(offer: Offer, call: FinishedCall, earlier: boolean): string[] {
  const refusals =
    call.state === 'blocked' ? (call.ruling?.reasons ?? []).filter(({ outcome }) => outcome === 'deny') : [];
  const mayBeNew = call.ruling?.outcome !== 'ask' || Date.now() - Number(call.finishedAt) > RECENT_MS;
  const notes = [
    ...new Set(refusals.map((reason) => adviceOn(offer, reason))),
    call.proposed &&
      `The person edited this call. Its arguments became ${stringifyJson(call.arguments).slice(0, LONGEST_EDIT)}`,
    earlier &&
      mayBeNew &&
      call.sentAt &&
      !onlyReads(call) &&
      `This is the outcome of the same call, which was sent at ${call.sentAt.toISOString()}. It was not sent again.`,
    call.result.note,
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** A link to one of the server's resources must lead back to that server. A link to the web is left as it is. */
function withOwnUri(offer: Offer, server: string, block: ContentBlock): ContentBlock {
  if (block.type !== 'resource_link' || /^https?:/i.test(block.uri)) return block;
  return mayUseResource(offer.rules.policy, server, block.uri)
    ? { ...block, uri: offer.uriOf(server, block.uri) }
    : block;
}

/** Some clients show their model only the text of a result, and others only its structured content. */
export function resultOf(offer: Offer, reply: Reply, outputSchema?: ToolDefinition['outputSchema']): CallResult {
  if ('waiting' in reply) return explanation(waitingText(offer, reply.waiting));
  const { ended: call, earlier } = reply;
  const { isError, structuredContent } = call.result;
  const content = call.result.content.map((block) => withOwnUri(offer, call.server, block));
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    content.push({ type: 'text', text: stringifyJson(structuredContent) });
  const note = notesOn(offer, call, earlier).join(' ');
  if (!note) return { content, structuredContent, isError };

  // A client throws away a success that does not fit the tool's schema, with all that it says.
  const fits = (value: unknown): boolean =>
    !outputSchema || (value !== undefined && checkOutput(outputSchema, value).length === 0);
  if (call.result.findings && !isError && !fits(structuredContent)) {
    const why = 'It is marked as an error only because it no longer fits the tool’s output schema. The call succeeded.';
    return { content: [...content, { type: 'text', text: `[Note from Gatehouse: ${note} ${why}]` }], isError: true };
  }

  const [own] = content;
  if (!call.source && own?.type === 'text') return explanation(`${own.text} ${note}`);
  const noted = isRecord(structuredContent) && { ...structuredContent, noteFromGatehouse: note };
  return {
    content: [...content, { type: 'text', text: `[Note from Gatehouse: ${note}]` }],
    structuredContent: noted && fits(noted) ? noted : structuredContent,
    isError,
  };
}
