import { and, eq, inArray, ne, or, type SQL } from 'drizzle-orm';
import { inOrg, only, type Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { attachments } from '@/db/schema/attachments';
import { shares } from '@/db/schema/shares';
import type { CallResult } from '@/lib/client/requests';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { loadStanding } from '@/lib/host/base/access/standing';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { type Rules, rulesFor } from '@/lib/host/gate/rules';
import { forbidden, notFound, parse } from '@/lib/platform/errors';
import type { ServedFile } from '@/lib/platform/file-response';
import { serveAttachment } from '../attachments/download';
import { loadContent } from '../conversations/content';
import { findCall } from '../conversations/find-call';
import { presentMessages, presentSources } from '../conversations/present';
import { resultFile } from '../conversations/read';
import { sourcesIn } from '../conversations/reading';
import type { Message, StoredCall } from '../conversations/stored';
import { findConversation, loadThread, pathTo, type Thread } from '../conversations/thread';
import type { MessageView, PartView, SourceView } from '../conversations/views';
import { type Preview, previewAmong, previewResultIn } from '../files/preview';
import { queryResultIn } from '../tables/download';
import { quarantineRefusal, refusalsFor, requireSharing, type Share, sharedWith, sharingIsOn } from './access';

// The reader's side of a share.

/** `author` is an email address. */
export type ShareSummary = Pick<Share, 'id' | 'title' | 'createdAt'> & { author: string };
export type ShareView = ShareSummary & { messages: MessageView[]; sources: SourceView[] };

/** `thread` holds the shared branch and nothing else. */
export type Opened = { share: Share; thread: Thread; rules: Rules };

/** A search lists the tools that were on offer to the author, which a reader may have no business knowing. */
export const isToolSearch = ({ kind, tool }: StoredCall): boolean => kind === 'host' && tool === 'search_tools';
export const SEARCH_LEFT_OUT: CallResult = {
  content: [{ type: 'text', text: 'The tools that were found are not shared.' }],
};

/** The one way in to a share. It checks the reader under the present policy, and records the opening or the refusal. */
export async function openShare(actor: Actor, id: string, what?: 'file' | 'preview'): Promise<Opened> {
  authorise(actor, 'chat');
  const opened = await inOrg(actor.orgId, async (tx): Promise<Opened | null> => {
    const rules = await rulesFor(tx, await loadStanding(tx, actor.memberId));
    const isTheirs = or(eq(shares.memberId, actor.memberId), sharedWith(rules.standing));
    const [share] = (await tx
      .select()
      .from(shares)
      .where(and(eq(shares.id, parseId(id, 'shared chat')), isTheirs))) as Share[];
    const conversation = share && (await findConversation(tx, share.conversationId));
    if (!conversation) throw notFound('shared chat');
    await requireSharing(tx);
    const event = { type: 'share.opened', actor, subject: share.id, conversationId: conversation.id } as const;
    if (!(await mayRead(tx, rules, share))) {
      await record(tx, { ...event, outcome: 'refused' });
      return null;
    }
    const path = pathTo((await loadThread(tx, conversation)).messages, share.leafId);
    await record(tx, { ...event, outcome: what, sources: sourcesIn(path).map(({ server }) => server) });
    return {
      share,
      rules,
      thread: { conversation, path, messages: new Map(path.map((message) => [message.id, message])) },
    };
  });
  if (opened) return opened;
  throw forbidden(
    'This chat has read something that you may not use, or that has been removed or quarantined. Its author can see what.',
    'share_refused',
  );
}

async function mayRead(tx: Tx, rules: Rules, { memberId, reads }: Pick<Share, 'memberId' | 'reads'>): Promise<boolean> {
  if (memberId === rules.standing.memberId) return !quarantineRefusal(rules, reads);
  return !(await refusalsFor(tx, rules, reads))(rules.standing);
}

export const filesIn = (path: Message[]): string[] => [
  ...new Set(path.flatMap(({ parts }) => parts ?? []).flatMap((part) => (part.type === 'attachment' ? part.id : []))),
];

/** A reader fetches files through the share, which checks them again. */
function through(share: Share, part: PartView): PartView {
  if (part.type === 'attachment') return { ...part, href: `shares/${share.id}/attachments/${part.id}` };
  if (part.type !== 'call' || !part.result) return part;
  const blocks = part.result.blocks.map((block) =>
    'href' in block && block.href
      ? { ...block, href: block.href.replace(/^conversations\/[^/]+/, `shares/${share.id}`) }
      : block,
  );
  return { ...part, result: { ...part.result, blocks } };
}

export async function getShare(actor: Actor, id: string): Promise<ShareView> {
  const { share, thread, rules } = await openShare(actor, id);
  await loadContent({ orgId: actor.orgId, conversationId: share.conversationId }, thread.path);
  for (const call of thread.path.flatMap(({ calls }) => calls).filter(isToolSearch)) call.result = SEARCH_LEFT_OUT;
  const { author } = only(
    await inOrg(actor.orgId, (tx) =>
      tx.select({ author: members.email }).from(members).where(eq(members.id, share.memberId)),
    ),
  );
  const messages = presentMessages(thread, [], thread.path).map((message) => ({
    ...message,
    parts: message.parts.map((part) => through(share, part)),
  }));
  const { title, createdAt } = share;
  return { id: share.id, title, createdAt, author, messages, sources: presentSources(thread, rules) };
}

export async function getSharedResultFile(
  actor: Actor,
  id: string,
  callId: string,
  block: string,
): Promise<ServedFile> {
  const { share, thread } = await openShare(actor, id, 'file');
  const { call } = findCall(thread, callId);
  if (isToolSearch(call)) throw notFound('result');
  return resultFile({ orgId: actor.orgId, conversationId: share.conversationId }, call.id, block);
}

export async function previewSharedResultFile(
  actor: Actor,
  { id, ...place }: Record<'id' | 'callId' | 'block', string>,
  input: unknown,
): Promise<Preview> {
  return previewResultIn(actor, (await openShare(actor, id, 'preview')).thread, place, input);
}

export async function downloadSharedQueryResult(
  actor: Actor,
  id: string,
  callId: string,
  input: unknown,
): Promise<ServedFile> {
  return queryResultIn(actor, (await openShare(actor, id, 'file')).thread, callId, input);
}

async function attachedIn(actor: Actor, { share, thread }: Opened): Promise<SQL> {
  const withFiles = thread.path.filter(({ hasFiles }) => hasFiles);
  await loadContent({ orgId: actor.orgId, conversationId: share.conversationId }, withFiles);
  return inArray(attachments.id, filesIn(withFiles));
}

export async function downloadSharedAttachment(actor: Actor, id: string, fileId: string): Promise<Response> {
  return serveAttachment(actor, fileId, await attachedIn(actor, await openShare(actor, id, 'file')));
}

export async function previewSharedAttachment(
  actor: Actor,
  id: string,
  fileId: string,
  input: unknown,
): Promise<Preview> {
  return previewAmong(actor, fileId, await attachedIn(actor, await openShare(actor, id, 'preview')), input);
}

/** What colleagues have shared with this person. A title is part of its chat, so one that would refuse is not listed. */
export async function listShares(actor: Actor, query: unknown): Promise<Page<ShareSummary> & { sharing: boolean }> {
  authorise(actor, 'chat');
  const page = parse(IdPageQuery, query);
  return inOrg(actor.orgId, async (tx) => {
    if (!(await sharingIsOn(tx))) return { items: [], next: null, sharing: false };
    const rules = await rulesFor(tx, await loadStanding(tx, actor.memberId));
    const { id, title, createdAt, memberId, reads } = shares;
    const all = tx
      .select({ id, title, createdAt, memberId, reads, author: members.email })
      .from(shares)
      .innerJoin(members, eq(members.id, memberId));
    const found = await newestFirst(all, id, page, and(ne(memberId, actor.memberId), sharedWith(rules.standing)));
    const items: ShareSummary[] = [];
    for (const { memberId, reads, ...summary } of found.items)
      if (await mayRead(tx, rules, { memberId, reads: reads as Share['reads'] })) items.push(summary);
    return { items, next: found.next, sharing: true };
  });
}
