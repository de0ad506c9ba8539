import type { CallResult } from '@/lib/client/requests';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { contentOf } from '@/lib/host/gate/result-content';
import { stringifyJson } from '@/lib/platform/json';
import { addsToText } from '../context/result-text';
import { loadContent, loadWholeResult, type Place } from './content';
import { asCode, plain, withoutImages } from './markdown-text';
import type { Message, StoredCall } from './stored';
import { ownThread } from './thread';

function outputOf(result: CallResult | null | undefined): string[] {
  const blocks = (result?.content ?? []).flatMap((block) => {
    if (block.type === 'resource_link') return `[${block.name}: ${block.uri}]`;
    const content = contentOf(block);
    return content ? ('text' in content ? content.text : `[${content.name}]`) : [];
  });
  const structured = result?.structuredContent;
  const note = result?.note ? [`[Note from Gatehouse: ${result.note}]`] : [];
  return [...note, ...blocks, ...(addsToText(structured, blocks) ? [stringifyJson(structured, 2)] : [])];
}

async function callAsMarkdown(place: Place, call: StoredCall): Promise<string> {
  const output = outputOf(call.excerpt ? await loadWholeResult(place, call.id) : call.result);
  return [
    `**${plain([call.server, call.tool].filter(Boolean).join(' · '))}** (${call.state})`,
    asCode(stringifyJson(call.arguments, 2)),
    ...(output.length > 0 ? ['Result:', asCode(output.join('\n'))] : []),
  ].join('\n\n');
}

async function* blocksOf(place: Place, path: Message[]): AsyncGenerator<string> {
  for (const [index, { role, model, parts, calls }] of path.entries()) {
    if (role === 'user') yield '## You';
    else if (path[index - 1]?.role !== role) yield `## ${plain(model ?? 'Assistant')}`;
    for (const part of parts ?? []) {
      if (part.type === 'call') yield callAsMarkdown(place, calls.find(({ id }) => id === part.id) as StoredCall);
      else if (part.type === 'attachment') yield `Attached: ${plain(part.name)}`;
      else if (part.type === 'text' && part.text !== '') yield withoutImages(part.text);
    }
  }
}

/** The branch in view, as Markdown. Large results are loaded one at a time, as the file is read. */
export async function exportConversation(
  actor: Actor,
  id: string,
): Promise<{ name: string; chunks: AsyncIterable<Uint8Array> }> {
  authorise(actor, 'chat');
  const { conversation, path } = await ownThread(actor, id);
  const place = { orgId: actor.orgId, conversationId: conversation.id };
  await loadContent(place, path);
  const name = conversation.title ?? 'Conversation';
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield Buffer.from(`# ${plain(name)}\n`);
    for await (const block of blocksOf(place, path)) yield Buffer.from(`\n${block}\n`);
  }
  return { name: `${name}.md`, chunks: chunks() };
}
