import type { Actor } from '@/lib/host/access/actor';
import { getConversation } from './read';
import type { CallView, MessageView, PartView } from './views';

/** Indented and not fenced: a fence that the model left open would end at the next one, and set this text free. */
const asCode = (text: string): string => `    ${text.replace(/\r\n?|\n/g, '\n    ')}`;

const plain = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>!#|~]/g, '\\$&');

/**
 * A Markdown viewer loads images by itself, from addresses that the model chose. A zero-width space after the mark
 * that starts an image or HTML leaves it as text. Only a bare tag that ends with its paragraph is left alone.
 */
const withoutImages = (text: string): string =>
  text.replace(/!(?=\[)|<(?=[!?]|(?:pre|script|style|textarea)>|[a-z](?![\w-]*>))/gi, '$&\u200B');

function callAsMarkdown({ server, tool, state, arguments: input, result }: CallView): string {
  const output = (result?.blocks ?? []).map((block) => (block.type === 'text' ? block.text : `[${block.name}]`));
  return [
    `**${plain([server, tool].filter(Boolean).join(' · '))}** (${state})`,
    asCode(JSON.stringify(input, null, 2)),
    ...(output.length > 0 ? ['Result:', asCode(output.join('\n'))] : []),
  ].join('\n\n');
}

function partAsMarkdown(part: PartView): string[] {
  if (part.type === 'call') return [callAsMarkdown(part)];
  if (part.type === 'attachment') return [`Attached: ${plain(part.name)}`];
  return part.type === 'text' ? [withoutImages(part.text)] : [];
}

function messageAsMarkdown({ role, model, parts }: MessageView, before: MessageView | undefined): string[] {
  const heading = role === 'user' ? '## You' : `## ${plain(model ?? 'Assistant')}`;
  return [...(role === 'assistant' && before?.role === role ? [] : [heading]), ...parts.flatMap(partAsMarkdown)];
}

/** The branch in view, as Markdown. */
export async function exportConversation(actor: Actor, id: string): Promise<{ name: string; text: string }> {
  const { title, messages } = await getConversation(actor, id);
  const name = title ?? 'Conversation';
  const blocks = messages.flatMap((message, index) => messageAsMarkdown(message, messages[index - 1]));
  return { name: `${name}.md`, text: `${[`# ${plain(name)}`, ...blocks].join('\n\n')}\n` };
}
