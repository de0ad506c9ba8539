import type {
  JSONObject,
  LanguageModelV3CallOptions,
  LanguageModelV3FunctionTool,
  LanguageModelV3Prompt,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import { clip } from '@/lib/platform/clip';
import { type Endpoint, isClaude, type Reasoning } from './providers';

export type Asked = {
  prompt: LanguageModelV3Prompt;
  tools?: LanguageModelV3FunctionTool[];
  reasoning: Reasoning;
  maxOutputTokens?: number;
  /** Whether a next request will start with this one. Writing to a cache costs more than not using it. */
  cache?: boolean;
};

type Effort = Exclude<Reasoning, 'default'> | undefined;

const thinkingBudget = { low: 2_048, medium: 8_192, high: 24_576 };

/** Models from before effort levels, which take a number of tokens to think with. */
const takesBudget = /claude-3|claude-[a-z]+-4-(0|1|5|20\d{6})\b|gemini-2/;

/** Bedrock sets this much of the account's quota aside for each request, so it is not the most that Claude can write. */
const claudeOnBedrockTokens = 32_000;

/** A request, in the terms of one provider. */
export function callOptions(endpoint: Endpoint, asked: Asked): LanguageModelV3CallOptions {
  const effort = asked.reasoning === 'default' ? undefined : asked.reasoning;
  const budgeted = endpoint.demands?.thinkingBudget || takesBudget.test(endpoint.model);
  const budget = effort && budgeted ? thinkingBudget[effort] : undefined;
  return {
    prompt: asked.cache ? withCachePoints(endpoint, asked.prompt) : asked.prompt,
    tools: (asked.tools ?? []).map((tool) => toolFor(endpoint, tool)),
    maxOutputTokens:
      endpoint.provider === 'bedrock'
        ? bedrockOutputTokens(endpoint, asked.maxOutputTokens, effort, budget)
        : asked.maxOutputTokens,
    providerOptions: providerOptions(endpoint, effort, budget),
  };
}

function toolFor({ provider, demands }: Endpoint, tool: LanguageModelV3FunctionTool): LanguageModelV3FunctionTool {
  const fitted = { ...tool };
  if (tool.description && demands?.longestDescription)
    fitted.description = clip(tool.description, demands.longestDescription);
  // OpenAI would otherwise hold a schema to its strict mode, where every argument is required.
  if (provider === 'openai' || provider === 'azure') fitted.strict = false;
  // Nova and Gemini take only the listed arguments at the root.
  if (provider === 'bedrock' || provider === 'gemini') {
    const { additionalProperties: _, ...listed } = tool.inputSchema;
    fitted.inputSchema = listed;
  }
  return fitted;
}

/** The provider's package adds a thinking budget to this number. */
function bedrockOutputTokens(
  endpoint: Endpoint,
  asked: number | undefined,
  effort: Effort,
  budget = 0,
): number | undefined {
  const { model, demands } = endpoint;
  // Nova refuses any limit at this effort.
  if (effort === 'high' && (/nova/.test(model) || demands?.notClaude)) return undefined;
  // Claude stops at 4,096 tokens unless it is told otherwise, which is all that the oldest can write.
  const lifted = isClaude(endpoint) && !/claude-(v2|instant|3-(haiku|sonnet|opus))/.test(model);
  const usual = /claude-3-5/.test(model) ? 8_192 : claudeOnBedrockTokens - budget;
  const wanted = asked ?? (lifted ? usual : undefined);
  return wanted && demands?.longestAnswer ? Math.max(Math.min(wanted, demands.longestAnswer - budget), 1) : wanted;
}

function providerOptions(
  endpoint: Endpoint,
  effort: Effort,
  budgetTokens: number | undefined,
): SharedV3ProviderOptions | undefined {
  const thinking: JSONObject = budgetTokens
    ? { type: 'enabled', budgetTokens }
    : { type: 'adaptive', display: 'summarized' };
  switch (endpoint.provider) {
    case 'openai':
    case 'azure': {
      // A deployment can have any name, so the package cannot tell from it that the model reasons.
      const mayReason = !/^(ft:)?(chat)?gpt-[34]/.test(endpoint.model) && !endpoint.demands?.noEncryptedReasoning;
      return {
        [endpoint.provider]: {
          store: false,
          ...(mayReason && { include: ['reasoning.encrypted_content'] }),
          ...(effort && { reasoningEffort: effort, reasoningSummary: 'auto', forceReasoning: true }),
          ...(endpoint.demands?.noEncryptedReasoning && !effort && { forceReasoning: false }),
        },
      };
    }
    case 'anthropic':
      return effort && { anthropic: { thinking, ...(!budgetTokens && { effort }) } };
    case 'gemini': {
      const amount = budgetTokens ? { thinkingBudget: budgetTokens } : { thinkingLevel: effort };
      return effort && { google: { thinkingConfig: { includeThoughts: true, ...amount } } };
    }
    case 'bedrock': {
      const reasoningConfig = {
        ...(isClaude(endpoint) ? thinking : { type: 'enabled' }),
        ...(!budgetTokens && { maxReasoningEffort: effort }),
      };
      return effort && { bedrock: { reasoningConfig } };
    }
    case 'openai-compatible':
      return effort && { compatible: { reasoningEffort: effort } };
  }
}

const cacheMarks: Partial<Record<Endpoint['provider'], SharedV3ProviderOptions>> = {
  anthropic: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  bedrock: { bedrock: { cachePoint: { type: 'default' } } },
};

/**
 * Asks for the tools and system prompt to be cached, and the history so far for the next step.
 * The other providers cache a repeated prefix by themselves.
 */
function withCachePoints(endpoint: Endpoint, prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const mark = cacheMarks[endpoint.provider];
  const tooOld = /claude-(v2|instant|3-(haiku|sonnet|opus|5-sonnet))/.test(endpoint.model);
  if (!mark || !isClaude(endpoint) || tooOld || endpoint.demands?.noCachePoints) return prompt;
  return prompt.map((message, index) =>
    message.role === 'system' || index === prompt.length - 1 ? { ...message, providerOptions: mark } : message,
  );
}
