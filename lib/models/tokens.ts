import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import type { Draft } from './draft';
import { estimateTokens, tokensPerImage } from './text';

/** `inputTokens` includes those read from and written to the provider's cache. */
export type Tokens = { inputTokens: number; cacheReadTokens: number; cacheWriteTokens: number; outputTokens: number };

export const noTokens: Tokens = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

// The numbers are the provider's word, and a negative one would refund a budget.
const count = (value: number | undefined): number => Math.min(Math.max(Math.round(Number(value) || 0), 0), 1e9);

/** What the provider reported, or an estimate when it did not, as for an answer that was stopped. */
export function tokensUsed(request: LanguageModelV3CallOptions, { usage, parts }: Draft): Tokens {
  if (usage?.input || usage?.output) {
    return {
      inputTokens: count(usage.input),
      cacheReadTokens: count(usage.cacheRead),
      cacheWriteTokens: count(usage.cacheWrite),
      outputTokens: count(usage.output),
    };
  }
  if (!parts.length) return noTokens;
  let files = 0;
  const sent = JSON.stringify([request.prompt, request.tools], (_key, value) => {
    if (!value?.mediaType || !value.data) return value;
    files += 1;
    return undefined;
  });
  const written = parts.map((part) => (part.type === 'call' ? part.input : part.text)).join('');
  return {
    ...noTokens,
    inputTokens: estimateTokens(sent) + files * tokensPerImage,
    outputTokens: estimateTokens(written),
  };
}
