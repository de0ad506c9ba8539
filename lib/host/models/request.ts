import type { LanguageModelV3FunctionTool, LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { OnDelta, Send } from '@/lib/models/draft';
import { openModel } from '@/lib/models/open-model';
import { providerOptions, withCachePoints } from '@/lib/models/provider-options';
import type { Reasoning } from '@/lib/models/providers';
import { type Streamed, streamAnswer } from '@/lib/models/stream-answer';
import { guardedFetch } from '@/lib/platform/egress/fetch';
import { limits } from '@/lib/platform/limits';
import { tracedModel } from '@/lib/platform/telemetry/traced';
import type { ModelSettings } from './settle';

export type ModelRequest = {
  prompt: LanguageModelV3Prompt;
  tools?: LanguageModelV3FunctionTool[];
  reasoning: Reasoning;
  maxOutputTokens?: number;
  /** Whether a next request will start with this one. Writing to a cache costs more than not using it. */
  cache?: boolean;
  retries?: number;
  signal: AbortSignal;
  onDelta?: OnDelta;
};

/** A stream spends some 200 bytes on each token, so it is far larger than its text. */
const longestStream = 256 * 1024 * 1024;

const opened = new WeakMap<ModelSettings, { allowed: string; send: Promise<Send> }>();

function senderFor(model: ModelSettings, allow: string[]): Promise<Send> {
  const allowed = allow.join();
  let open = opened.get(model);
  if (open?.allowed !== allowed) {
    open = { allowed, send: openModel(model, model.secrets, guardedFetch({ allow, maxBytes: longestStream })) };
    opened.set(model, open);
  }
  return open.send;
}

/** Sends one request to an organisation's model, through the egress guard and within the limits. */
export async function requestModel(
  model: ModelSettings,
  egressAllow: string[],
  request: ModelRequest,
): Promise<Streamed> {
  const { prompt, tools = [], reasoning, signal, onDelta = () => undefined, retries = 3 } = request;
  // OpenAI would otherwise hold a schema to its strict mode, where every argument is required.
  const lenient = model.provider === 'openai' || model.provider === 'azure';
  const open = { endpoint: model, secrets: model.secrets, send: await senderFor(model, egressAllow) };
  const call = {
    prompt: request.cache ? withCachePoints(model, prompt) : prompt,
    tools: lenient ? tools.map((tool) => ({ ...tool, strict: false })) : tools,
    maxOutputTokens: request.maxOutputTokens ?? model.maxOutputTokens ?? undefined,
    providerOptions: providerOptions(model, reasoning),
  };
  const { modelSilenceMs: silenceMs, messageBytes: longestAnswer } = limits();
  return tracedModel(
    { provider: model.provider, model: model.model },
    () => streamAnswer(open, call, { signal, onDelta, retries, silenceMs, longestAnswer }),
    ({ failure, tokens }) => ({
      error: failure?.code,
      inputTokens: tokens.inputTokens,
      outputTokens: tokens.outputTokens,
    }),
  );
}
