import type { JSONObject } from '@ai-sdk/provider';
import type { Draft, Listener, ProposedCall, WrittenPart } from '../draft';
import { parseArguments } from '../parse-arguments';
import { InlineThinking } from './inline-thinking';

type CallPiece = {
  index?: number;
  id?: unknown;
  function?: { name?: unknown; arguments?: unknown };
  /** Where Gemini puts the signature that it wants back. */
  extra_content?: JSONObject;
};

type Delta = Partial<Record<'content' | 'reasoning_content' | 'reasoning' | 'refusal', unknown>> & {
  tool_calls?: CallPiece[];
};

type Chunk = {
  error?: unknown;
  choices?: { delta?: Delta; finish_reason?: string }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: { cached_tokens?: number } };
};

const endings = new Map<string, Draft['finish']>([
  ['length', 'length'],
  ['content_filter', 'content-filter'],
  ['error', 'error'],
]);

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Folds the chunks of one Chat Completions stream into a draft. Any field may be missing or null. */
export class ChunkReader {
  private readonly calls = new Map<unknown, ProposedCall>();
  private lastCall: ProposedCall | undefined;
  private readonly content = new InlineThinking((type, text) => this.write(type, text));

  constructor(
    private readonly draft: Draft,
    private readonly listener: Listener,
  ) {}

  read({ error, choices, usage }: Chunk): void {
    if (error) throw error;
    if (usage) {
      const cacheRead = usage.prompt_tokens_details?.cached_tokens;
      this.draft.usage = { input: usage.prompt_tokens, output: usage.completion_tokens, cacheRead };
    }
    const { delta, finish_reason: reason } = choices?.[0] ?? {};
    if (reason) this.draft.finish = endings.get(reason) ?? 'stop';
    if (!delta) return;
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    this.write('reasoning', delta[field], field);
    if (typeof delta.content === 'string') this.content.read(delta.content);
    else this.write('text', delta.content);
    this.write('text', delta.refusal);
    for (const piece of delta.tool_calls ?? []) this.call(piece);
  }

  end(): void {
    this.content.end();
  }

  private write(type: WrittenPart['type'], content: unknown, field?: string): void {
    // Mistral sends lists of blocks, with its reasoning nested in them.
    if (Array.isArray(content)) {
      for (const block of content) this.write(block.thinking ? 'reasoning' : type, block.thinking ?? block.text);
    }
    if (typeof content !== 'string' || !content) return;
    const last = this.draft.parts.at(-1);
    if (last?.type === type) last.text += content;
    else this.draft.parts.push({ type, text: content, ...(field && { providerMetadata: { compatible: { field } } }) });
    this.listener.onDelta(type, content);
  }

  private call({ index, id, function: called, extra_content: extraContent }: CallPiece): void {
    this.content.end();
    const given = called?.arguments ?? '';
    const piece = {
      id: textOf(id),
      name: textOf(called?.name),
      input: typeof given === 'string' ? given : JSON.stringify(given),
    };
    const key = index ?? piece.id;
    let call = key === '' ? this.lastCall : this.calls.get(key);
    if (!call || startsAnother(call, piece)) {
      call = { type: 'call', id: '', name: '', input: '' };
      this.calls.set(key, call);
      this.draft.parts.push(call);
    }
    this.lastCall = call;
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.input += piece.input;
    if (extraContent) call.providerMetadata = { compatible: { extraContent } };
    this.listener.onProgress(piece.input.length);
  }
}

/** Some servers give every call the index 0, and others repeat the name in every piece of one call. */
function startsAnother(open: ProposedCall, piece: Omit<ProposedCall, 'type'>): boolean {
  if (!piece.name || !open.name) return false;
  if (piece.name !== open.name) return true;
  const looksNew = piece.input.startsWith('{') || (piece.id !== '' && piece.id !== open.id);
  return looksNew && open.input.trimEnd().endsWith('}') && !parseArguments(open.input).malformed;
}
