import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import type { Draft } from './draft';

/** `inputTokens` includes those read from and written to the provider's cache. */
export type Tokens = { inputTokens: number; cacheReadTokens: number; cacheWriteTokens: number; outputTokens: number };

export const noTokens: Tokens = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

/** A little above what tokenisers give for prose. Counting bytes keeps it near for other scripts too. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3.5);

export const tokensPerImage = 1_600;

// The numbers are the provider's word, and a negative one would refund a budget.
const count = (value: number | undefined): number => Math.min(Math.max(Math.round(Number(value) || 0), 0), 1e9);

/** What the provider reported. A count that it never got to, as for an answer that was stopped, is estimated. */
export function tokensUsed(request: LanguageModelV3CallOptions, { usage = {}, parts, finish }: Draft): Tokens {
  // Until the answer has ended, a zero only holds the place of a count.
  const isReported = (value: number | undefined): boolean => typeof value === 'number' && (value > 0 || !!finish);
  const written = parts.map((part) => (part.type === 'call' ? part.input : part.text)).join('');
  return {
    inputTokens: isReported(usage.input) || !parts.length ? count(usage.input) : estimateInput(request),
    cacheReadTokens: count(usage.cacheRead),
    cacheWriteTokens: count(usage.cacheWrite),
    outputTokens: isReported(usage.output) ? count(usage.output) : estimateTokens(written),
  };
}

function estimateInput({ prompt, tools }: LanguageModelV3CallOptions): number {
  let files = 0;
  const sent = JSON.stringify([prompt, tools], (_key, value) => {
    if (!value?.mediaType || !value.data) return value;
    files += 1;
    return undefined;
  });
  return estimateTokens(sent) + files * tokensPerImage;
}
