import type { JSONObject, LanguageModelV3Prompt, SharedV3ProviderOptions } from '@ai-sdk/provider';
import { type Endpoint, isClaude, type Reasoning } from './providers';

const thinkingBudget = { low: 2_048, medium: 8_192, high: 24_576 };

/** Models from before effort levels, which take a number of tokens to think with. */
const takesBudget = /claude-3|claude-[a-z]+-4-(0|1|5|20\d{6})\b|gemini-2/;

export function providerOptions(endpoint: Endpoint, reasoning: Reasoning): SharedV3ProviderOptions | undefined {
  const effort = reasoning === 'default' ? undefined : reasoning;
  const budgetTokens = effort && takesBudget.test(endpoint.model) ? thinkingBudget[effort] : undefined;
  const thinking: JSONObject = budgetTokens
    ? { type: 'enabled', budgetTokens }
    : { type: 'adaptive', display: 'summarized' };
  switch (endpoint.provider) {
    case 'openai':
    case 'azure':
      return {
        // An Azure deployment can have any name, so the package cannot tell from it that the model reasons.
        [endpoint.provider]: {
          store: false,
          ...(effort && { reasoningEffort: effort, reasoningSummary: 'auto', forceReasoning: true }),
        },
      };
    case 'anthropic':
      return effort && { anthropic: { thinking, ...(!budgetTokens && { effort }) } };
    case 'gemini': {
      const amount = budgetTokens ? { thinkingBudget: budgetTokens } : { thinkingLevel: effort };
      return effort && { google: { thinkingConfig: { includeThoughts: true, ...amount } } };
    }
    case 'bedrock': {
      const reasoningConfig = {
        ...(isClaude(endpoint) && thinking),
        ...(!budgetTokens && { maxReasoningEffort: effort }),
      };
      return effort && { bedrock: { reasoningConfig } };
    }
    case 'openai-compatible':
      return effort && { compatible: { reasoningEffort: effort } };
  }
}

/**
 * Asks for the tools and system prompt to be cached, and the history so far for the next step.
 * The other providers cache a repeated prefix by themselves.
 */
export function withCachePoints(endpoint: Endpoint, prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  if (!isClaude(endpoint) || /claude-(v2|instant|3-(haiku|sonnet|opus|5-sonnet))/.test(endpoint.model)) return prompt;
  const mark: SharedV3ProviderOptions =
    endpoint.provider === 'anthropic'
      ? { anthropic: { cacheControl: { type: 'ephemeral' } } }
      : { bedrock: { cachePoint: { type: 'default' } } };
  return prompt.map((message, index) =>
    message.role === 'system' || index === prompt.length - 1 ? { ...message, providerOptions: mark } : message,
  );
}
