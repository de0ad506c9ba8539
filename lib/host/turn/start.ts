import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { afterCommit, inOrg, only } from '@/db/in-org';
import { newId } from '@/db/schema/columns';
import { conversations } from '@/db/schema/conversations';
import { given, statement } from '@/db/statement';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { loadStanding } from '@/lib/host/access/standing';
import { claimAttachments } from '@/lib/host/attachments/claim';
import { Ledger, rulesFor } from '@/lib/host/conversations/ledger';
import { presentStatus } from '@/lib/host/conversations/present';
import type { Part } from '@/lib/host/conversations/stored';
import { currentCalls, loadThread, lockConversation, ownConversation, pathTo } from '@/lib/host/conversations/thread';
import { titleFrom } from '@/lib/host/conversations/title';
import type { ConversationStatus } from '@/lib/host/conversations/views';
import type { Watcher } from '@/lib/host/conversations/watch';
import { propose } from '@/lib/host/gate/call';
import { modelAt } from '@/lib/host/models/load';
import { conflict, notFound, parse } from '@/lib/platform/errors';
import { limits, overLimit } from '@/lib/platform/limits';
import { cutShort } from './end';
import { takeTurn } from './loop';
import { runs } from './run';

const Slug = z.string().trim().toLowerCase().max(100);

export const NewMessage = z
  .strictObject({
    text: z.string().default(''),
    attachments: z.array(z.guid()).default([]),
    resources: z
      .array(z.strictObject({ server: Slug, uri: z.string().trim().min(1).max(2000) }))
      .max(20)
      .default([]),
    prompt: z
      .strictObject({
        server: Slug,
        name: z.string().max(200),
        arguments: z.record(z.string(), z.string()).default({}),
      })
      .optional(),
    replaces: z
      .guid()
      .optional()
      .describe('One of the person’s own messages. This one starts a new branch in its place.'),
  })
  .refine(
    ({ text, attachments, resources, prompt }) => text.trim() || attachments.length || resources.length || prompt,
    {
      path: ['text'],
      message: 'Write a message, or attach something.',
    },
  );

export const Regeneration = z.strictObject({
  messageId: z
    .guid()
    .optional()
    .describe('Answers afresh from this message. Without it, the last turn is tried again.'),
});

/** `id` is the last message of the branch: the person's own, if they have just sent one. */
type Started = { id: string | null; status: ConversationStatus };

const countRunning = statement((db) =>
  db
    .select({
      all: sql<number>`count(*)::integer`,
      own: sql<number>`(count(*) filter (where ${conversations.memberId} = ${given('memberId')}))::integer`,
    })
    .from(conversations)
    .where(sql`turn_state = 'running'`),
);

function checkRunningTurns(running: { all: number; own: number }): void {
  if (running.own >= limits().turnsPerMember) throw overLimit('turnsPerMember');
  if (running.all >= limits().turnsPerOrganisation) throw overLimit('turnsPerOrganisation');
}

/** `arrange` puts the branch in the state from which the turn starts. */
async function startTurn(
  actor: Actor,
  id: string,
  arrange: (ledger: Ledger) => Promise<void>,
  watcher?: Watcher,
): Promise<Started> {
  if (runs.size >= limits().turnsPerReplica) throw overLimit('turnsPerReplica');
  return inOrg(actor.orgId, async (tx) => {
    // The lock is taken first, so the other two see whatever committed before it.
    const [locked, standing, running] = await Promise.all([
      ownConversation(tx, actor, id, lockConversation),
      loadStanding(tx, actor.memberId),
      countRunning(tx, actor),
    ]);
    const ledger = new Ledger(tx, await loadThread(tx, locked), await rulesFor(tx, standing));
    const { thread, conversation } = ledger;
    const { status } = presentStatus(thread);
    if (status === 'running')
      throw conflict('turn_running', 'The last message is still being answered. Wait, or stop it.');
    checkRunningTurns(only(running));
    const { version } = conversation;
    if (watcher) afterCommit(tx, () => watcher.start(version));

    if (status === 'waiting')
      cutShort(ledger, 'stopped', { code: 'stopped', message: 'The person sent a new message instead.' });
    await arrange(ledger);
    ledger.change({ turnId: newId(), steps: 0, callCount: 0, recoveries: 0, failure: null, updatedAt: new Date() });
    const messageId = conversation.leafId;
    await takeTurn(ledger);
    // A turn that cannot even begin is refused whole, and the person keeps what they typed.
    if (conversation.failure) throw conflict(conversation.failure.code, conversation.failure.message);
    await ledger.save({ last: true });
    return { id: messageId, status: presentStatus(thread).status };
  });
}

async function addUserMessage(actor: Actor, ledger: Ledger, message: z.output<typeof NewMessage>): Promise<void> {
  const { tx, thread, conversation, rules } = ledger;
  const { text, attachments, resources, prompt, replaces } = message;
  if (replaces) {
    const replaced = thread.messages.get(replaces);
    if (replaced?.role !== 'user') throw notFound('message');
    ledger.switchBranch(replaced.parentId);
  }
  const id = newId();
  const place = { conversationId: conversation.id, messageId: id, modelCallId: null };
  const calls = [
    ...(prompt
      ? [propose({ ...place, kind: 'prompt', server: prompt.server, tool: prompt.name, arguments: prompt.arguments })]
      : []),
    ...resources.map(({ server, uri }) =>
      propose({ ...place, kind: 'resource', server, tool: uri, arguments: { uri } }),
    ),
  ];
  const model = await modelAt(tx, rules.standing, conversation.model);
  const files = attachments.length > 0 ? await claimAttachments(tx, actor, attachments, model, conversation.id) : [];
  const parts: Part[] = [...files, ...calls.map((call): Part => ({ type: 'call', id: call.id }))];
  if (text.trim()) parts.push({ type: 'text', text });
  ledger.addMessage({ id, role: 'user', parts, model: null, origin: null, offered: [] }, calls);
  if (conversation.title === null)
    ledger.change({ title: titleFrom(text.trim() || (files[0]?.name ?? calls[0]?.tool ?? '')) });
}

/** Stores the person's message and starts the turn that answers it. */
export async function sendMessage(actor: Actor, id: string, input: unknown, watcher?: Watcher): Promise<Started> {
  authorise(actor, 'chat');
  const message = parse(NewMessage, input);
  if (Buffer.byteLength(message.text) > limits().messageBytes) throw overLimit('messageBytes');
  return startTurn(actor, id, (ledger) => addUserMessage(actor, ledger, message), watcher);
}

/** Answers again, as a new branch. What was read after the branching point is not a source of the new one. */
export async function regenerate(actor: Actor, id: string, input: unknown, watcher?: Watcher): Promise<Started> {
  authorise(actor, 'chat');
  const { messageId } = parse(Regeneration, input);
  const arrange = async (ledger: Ledger): Promise<void> => {
    const { thread } = ledger;
    const last = messageId
      ? pathTo(thread.messages, messageId).findLast(({ role }) => role === 'user')
      : thread.path.at(-1);
    if (!last) throw notFound('message');
    if (messageId) ledger.switchBranch(last.id);
    // A retry keeps the calls that were made, and replaces only a last answer that has none.
    else if (last.role === 'assistant' && currentCalls(thread).length === 0) ledger.switchBranch(last.parentId);
  };
  return startTurn(actor, id, arrange, watcher);
}
