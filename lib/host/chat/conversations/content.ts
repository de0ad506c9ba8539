import { and, eq, inArray, sql } from 'drizzle-orm';
import { inOrg, type Tx } from '@/db/in-org';
import { calls, excerpts } from '@/db/schema/calls';
import { messages } from '@/db/schema/conversations';
import type { CallResult } from '@/lib/client/requests';
import { batches } from '@/lib/platform/batches';
import { withBytes } from '@/lib/platform/byte-budget';
import { collectGarbage } from '@/lib/platform/collect-garbage';
import { notFound } from '@/lib/platform/errors';
import { parseJson } from '@/lib/platform/json';
import { shared } from '@/lib/platform/shared';
import { openingOf } from '../context/reading';
import { holdsFiles, readResultFiles } from '../files/result-files';
import { presentResult } from './present-result';
import type { Excerpt, Message, StoredCall } from './stored';
import { LARGE_BYTES } from './thread';

// Content is loaded apart from the small facts, with no lock held, and only for the messages that need it. It does
// not change once stored, so it may be read at any time after them.

export type Place = { orgId: string; conversationId: string };

const AT_ONCE = { bytes: 4 * 2 ** 20, count: 1000 };

const isFinished = ({ finishedAt }: StoredCall): boolean => Boolean(finishedAt);
const lacksResult = (call: StoredCall): boolean =>
  isFinished(call) && !call.excerpt && (!call.result || (call.kind !== 'host' && holdsFiles(call.result)));

export async function loadParts(tx: Tx, conversationId: string, wanted: Message[]): Promise<void> {
  const byId = new Map(wanted.map((message) => [message.id, message]));
  const rows = await tx
    .select({ id: messages.id, parts: messages.parts })
    .from(messages)
    .where(and(eq(messages.conversationId, conversationId), inArray(messages.id, [...byId.keys()])));
  for (const { id, parts } of rows) Object.assign(byId.get(id) as Message, { parts });
}

/** Their arguments, and each result that is small or has its excerpt. */
export async function loadCalls(tx: Tx, conversationId: string, wanted: StoredCall[]): Promise<void> {
  const byId = new Map(wanted.map((call) => [call.id, call]));
  const result = sql`case when ${calls.resultBytes} <= ${LARGE_BYTES} then ${calls.result} end`;
  const rows = await tx
    .select({ id: calls.id, arguments: calls.arguments, proposed: calls.proposed, result, excerpt: excerpts.excerpt })
    .from(calls)
    .leftJoin(excerpts, and(eq(excerpts.conversationId, calls.conversationId), eq(excerpts.callId, calls.id)))
    .where(and(eq(calls.conversationId, conversationId), inArray(calls.id, [...byId.keys()])));
  for (const { id, result, excerpt, ...row } of rows) {
    const call = byId.get(id) as StoredCall;
    if (call.arguments === null) Object.assign(call, row);
    if (lacksResult(call)) Object.assign(call, { result, excerpt });
  }
}

/** It waits its turn for memory. Take what is needed of the result at once, and let go of the rest. */
export async function loadWholeResult({ orgId, conversationId }: Place, callId: string): Promise<CallResult> {
  const call = and(eq(calls.conversationId, conversationId), eq(calls.id, callId));
  const [size] = await inOrg(orgId, (tx) => tx.select({ bytes: calls.resultBytes }).from(calls).where(call));
  const text = sql<string | null>`${calls.result}::text`;
  return withBytes(orgId, size?.bytes ?? 0, async () => {
    const [row] = await inOrg(orgId, (tx) => tx.select({ text }).from(calls).where(call));
    if (!row?.text) throw notFound('result');
    // Decoding it and parsing it are two pauses, not one, and the driver's copy is gone before the next is made.
    if (row.text.length > LARGE_BYTES) await collectGarbage();
    return parseJson<CallResult>(row.text);
  });
}

/** A whole result as a model reads it, with the text of its files. */
export async function loadReadResult(place: Place, callId: string): Promise<CallResult> {
  return (await readResultFiles(place.orgId, callId, await loadWholeResult(place, callId))).result;
}

async function makeExcerpt(place: Place, callId: string): Promise<Excerpt> {
  const { orgId, conversationId } = place;
  const result = await loadWholeResult(place, callId);
  const read = await readResultFiles(orgId, callId, result);
  const excerpt = {
    shown: presentResult(conversationId, callId, result),
    opening: { ...openingOf(read.result), tables: read.tables },
    reports: read.reports,
    links: result.content.filter(({ type }) => type === 'resource_link'),
  };
  // Read back, since the slices above would keep the whole text in memory.
  const [stored] = await inOrg(orgId, (tx) =>
    tx
      .insert(excerpts)
      .values({ conversationId, callId, excerpt })
      .onConflictDoUpdate({ target: [excerpts.orgId, excerpts.conversationId, excerpts.callId], set: { callId } })
      .returning({ excerpt: excerpts.excerpt }),
  );
  return stored?.excerpt as Excerpt;
}

const beingMade = shared('excerpts', () => new Map<string, Promise<Excerpt>>());

/** The turn and everyone who watches it want a new result's excerpt at the same moment. */
function excerptOf(place: Place, callId: string): Promise<Excerpt> {
  const key = `${place.orgId} ${place.conversationId} ${callId}`;
  const making = beingMade.get(key) ?? makeExcerpt(place, callId).finally(() => beingMade.delete(key));
  beingMade.set(key, making);
  return making;
}

/** Fills in what these messages and their calls lack. A large result gets only its excerpt, and one with files gets that too. */
export async function loadContent(place: Place, wanted: Message[]): Promise<void> {
  const { orgId, conversationId } = place;
  const unread = wanted.filter(({ parts }) => parts === null);
  for (const batch of batches(unread, ({ bytes = 0 }) => bytes, AT_ONCE))
    await inOrg(orgId, (tx) => loadParts(tx, conversationId, batch));

  const lacking = wanted.flatMap(({ calls }) => calls.filter((call) => call.arguments === null || lacksResult(call)));
  const bytesOf = ({ argumentsBytes = 0, resultBytes = 0 }: StoredCall): number =>
    argumentsBytes + Math.min(resultBytes, 2 * LARGE_BYTES);
  for (const batch of batches(lacking, bytesOf, AT_ONCE))
    await inOrg(orgId, (tx) => loadCalls(tx, conversationId, batch));
  for (const call of lacking.filter(lacksResult)) call.excerpt = await excerptOf(place, call.id);
}
