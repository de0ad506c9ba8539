import { and, eq, getTableColumns, isNull, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { inOrg } from '@/db/in-org';
import { calls } from '@/db/schema/calls';
import { conversations, messages } from '@/db/schema/conversations';
import { given, statement } from '@/db/statement';
import type { Actor } from '@/lib/host/base/access/actor';
import { parseId } from '@/lib/host/base/paging';
import { notFound } from '@/lib/platform/errors';
import type { Conversation, Message, StoredCall } from './stored';

/** A conversation with the small facts of all its messages and calls. `path` is the branch in view, oldest first. */
export type Thread = { conversation: Conversation; messages: Map<string, Message>; path: Message[] };

/** A result past this size is loaded whole only when the whole of it is needed. An excerpt stands for it. */
export const LARGE_BYTES = 128 * 1024;

/** The newest content that is small comes along, up to this much, which spares most turns a second query. */
const BYTES_ALONG = 1024 * 1024;

function comesAlong(id: SQLWrapper, bytes: SQL): SQL {
  const [large, most] = [LARGE_BYTES, BYTES_ALONG].map((size) => sql.raw(String(size)));
  return sql`${bytes} <= ${large} and sum(least(${bytes}, ${large})) over (order by ${id} desc) <= ${most}`;
}

const isConversation = and(eq(conversations.id, given('id')), isNull(conversations.deletedAt));
const selectConversation = statement((db) => db.select().from(conversations).where(isConversation));
const selectAndLock = statement((db) => db.select().from(conversations).where(isConversation).for('no key update'));

const selectMessages = statement((db) => {
  const { id, parentId, role, hasFiles, borrowed, projects, model, origin, offered, createdAt } =
    getTableColumns(messages);
  const bytes = sql<number>`greatest(octet_length(${messages.body}), pg_column_size(${messages.parts}))`;
  const parts = sql`case when ${comesAlong(id, bytes)} then ${messages.parts} end`;
  return db
    .select({ id, parentId, role, hasFiles, borrowed, projects, model, origin, offered, createdAt, bytes, parts })
    .from(messages)
    .where(eq(messages.conversationId, given('id')))
    .orderBy(id);
});

const selectCalls = statement((db) => {
  const { id, messageId, kind, server, tool, modelCallId, state, ruling, task, source } = getTableColumns(calls);
  const { sentAt, finishedAt, argumentsBytes, resultBytes } = getTableColumns(calls);
  const along = comesAlong(id, sql`(${argumentsBytes} + ${resultBytes})`);
  return db
    .select({
      ...{ id, messageId, kind, server, tool, modelCallId, state, ruling, task, source },
      ...{ sentAt, finishedAt, argumentsBytes, resultBytes },
      arguments: sql`case when ${along} then ${calls.arguments} end`,
      proposed: sql`case when ${along} then ${calls.proposed} end`,
      // A late answer can replace `unknown`. Loaded afterwards, it would come without its source.
      result: sql`case when ${along} or ${state} = 'unknown' then ${calls.result} end`,
    })
    .from(calls)
    .where(eq(calls.conversationId, given('id')))
    .orderBy(id);
});

export async function findConversation(tx: Tx, id: string): Promise<Conversation | undefined> {
  const [row] = await selectConversation(tx, { id });
  return row as Conversation | undefined;
}

/** Every change to a conversation or its turn starts by taking this lock. */
export async function lockConversation(tx: Tx, id: string): Promise<Conversation | undefined> {
  const [row] = await selectAndLock(tx, { id });
  return row as Conversation | undefined;
}

const lockIfSame = statement(
  () => sql`select 1 / count(*) from (select from conversations
    where id = ${given('id')} and version = ${given('version')} and fence = ${given('fence')} and deleted_at is null
    for no key update) same`,
);

/** Takes the same lock, and fails the transaction if the conversation has changed since it was last in hand. */
export const lockUnchanged = (tx: Tx, { id, version, fence }: Conversation): Promise<unknown> =>
  lockIfSame(tx, { id, version, fence });

/** Nobody but its author reaches a conversation. `find` is one of the two functions above. */
export async function ownConversation(
  tx: Tx,
  actor: Pick<Actor, 'memberId'>,
  id: string,
  find: typeof findConversation,
): Promise<Conversation> {
  const conversation = await find(tx, parseId(id, 'conversation'));
  if (conversation?.memberId !== actor.memberId || conversation.door !== 'chat') throw notFound('conversation');
  return conversation;
}

export async function loadThread(tx: Tx, conversation: Conversation): Promise<Thread> {
  const { id, leafId, turnId } = conversation;
  if (turnId === null) return { conversation, messages: new Map(), path: [] };
  const [messageRows, callRows] = await Promise.all([selectMessages(tx, { id }), selectCalls(tx, { id })]);
  const byId = new Map(messageRows.map((row) => [row.id, { ...row, calls: [] } as Message]));
  for (const call of callRows) byId.get(call.messageId ?? '')?.calls.push(call as StoredCall);
  return { conversation, messages: byId, path: pathTo(byId, leafId) };
}

export function pathTo(all: Map<string, Message>, leafId: string | null): Message[] {
  const path: Message[] = [];
  for (let at = all.get(leafId ?? ''); at; at = all.get(at.parentId ?? '')) path.push(at);
  return path.reverse();
}

/**
 * The model that was picked, or else the one that last answered. Null is the default, which only a chat with no answer
 * follows: history goes to another model only when the person picks it.
 */
export function modelOf({ conversation, messages }: Thread): string | null {
  return conversation.model ?? [...messages.values()].findLast(({ model }) => model !== null)?.model ?? null;
}

export const ownThread = (actor: Actor, id: string): Promise<Thread> =>
  inOrg(actor.orgId, async (tx) => loadThread(tx, await ownConversation(tx, actor, id, findConversation)));
