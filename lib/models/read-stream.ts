import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';

export type WrittenPart = { type: 'text' | 'reasoning'; text: string; providerMetadata?: SharedV3ProviderMetadata };
export type ProposedCall = {
  type: 'call';
  id: string;
  name: string;
  input: string;
  providerMetadata?: SharedV3ProviderMetadata;
};
export type OnDelta = (kind: 'text' | 'reasoning', text: string) => void;

/** Filled in as the stream is read, so that what arrived before a failure is kept. */
export type Draft = {
  parts: (WrittenPart | ProposedCall)[];
  usage?: LanguageModelV3Usage;
  finish?: LanguageModelV3FinishReason['unified'];
};

export async function readStream(
  stream: ReadableStream<LanguageModelV3StreamPart>,
  draft: Draft,
  { onChunk, onDelta }: { onChunk(): void; onDelta: OnDelta },
): Promise<void> {
  const open = { text: new Map<string, WrittenPart>(), reasoning: new Map<string, WrittenPart>() };
  const partFor = (
    type: WrittenPart['type'],
    chunk: { id: string; providerMetadata?: SharedV3ProviderMetadata },
  ): WrittenPart => {
    let part = open[type].get(chunk.id);
    if (!part) {
      part = { type, text: '' };
      open[type].set(chunk.id, part);
      draft.parts.push(part);
    }
    // A signature can come with any chunk of its block.
    if (chunk.providerMetadata) part.providerMetadata = mergeMetadata(part.providerMetadata, chunk.providerMetadata);
    return part;
  };

  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    const chunk = next.value;
    onChunk();
    switch (chunk.type) {
      case 'text-delta':
      case 'reasoning-delta': {
        const part = partFor(chunk.type === 'text-delta' ? 'text' : 'reasoning', chunk);
        part.text += chunk.delta;
        if (chunk.delta) onDelta(part.type, chunk.delta);
        break;
      }
      case 'text-start':
      case 'reasoning-start':
        partFor(chunk.type === 'text-start' ? 'text' : 'reasoning', chunk);
        break;
      case 'text-end':
      case 'reasoning-end':
        open[partFor(chunk.type === 'text-end' ? 'text' : 'reasoning', chunk).type].delete(chunk.id);
        break;
      case 'tool-call': {
        const { toolCallId: id, toolName: name, input, providerMetadata } = chunk;
        draft.parts.push({ type: 'call', id, name, input, ...(providerMetadata && { providerMetadata }) });
        break;
      }
      case 'finish':
        draft.usage = chunk.usage;
        draft.finish = chunk.finishReason.unified;
        break;
      case 'error':
        throw chunk.error;
    }
  }
}

function mergeMetadata(
  earlier: SharedV3ProviderMetadata | undefined,
  later: SharedV3ProviderMetadata,
): SharedV3ProviderMetadata {
  const merged = { ...earlier };
  for (const [provider, fields] of Object.entries(later)) merged[provider] = { ...merged[provider], ...fields };
  return merged;
}
