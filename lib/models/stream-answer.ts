import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import { clip } from '@/lib/platform/clip';
import type { Draft, OnDelta, Send } from './draft';
import { contextExceeded, explainFailure, isTransient, type ModelFailure, retryAfterMs } from './failure';
import type { Endpoint, Secrets } from './providers';
import { type Tokens, tokensUsed } from './tokens';

type OpenModel = { endpoint: Endpoint; secrets: Secrets; send: Send };
type StreamOptions = {
  signal: AbortSignal;
  onDelta: OnDelta;
  retries: number;
  silenceMs: number;
  longestAnswer: number;
};
export type Streamed = { parts: Draft['parts']; tokens: Tokens; failure: ModelFailure | null };

type Attempt = { draft: Draft; failure: ModelFailure | null; error?: unknown };

const longestRetryWaitMs = 30_000;
const stopped: ModelFailure = { code: 'stopped', message: 'The answer was stopped.' };

const hasShown = ({ parts }: Draft): boolean => parts.some((part) => part.type !== 'call' && part.text);

/** One answer from a model. It never throws, and repeats a request only while nothing of the answer has been shown. */
export async function streamAnswer(
  model: OpenModel,
  request: LanguageModelV3CallOptions,
  options: StreamOptions,
): Promise<Streamed> {
  for (let retry = 0; ; retry += 1) {
    const { draft, failure, error } = await attempt(model, request, options);
    if (
      error &&
      !hasShown(draft) &&
      retry < options.retries &&
      isTransient(error) &&
      failure?.code !== 'egress_refused'
    ) {
      const wait = retryAfterMs(error) ?? 400 * 2 ** retry * (1 + Math.random() / 2);
      if (wait <= longestRetryWaitMs) {
        await sleep(wait, undefined, { signal: options.signal }).catch(() => undefined);
        continue;
      }
    }
    // After a failure no call is acted on, and a signature may belong to a block that never ended.
    const parts = failure
      ? draft.parts.flatMap((part) => (part.type !== 'call' && part.text ? [{ type: part.type, text: part.text }] : []))
      : draft.parts.filter((part) => part.type === 'call' || part.text || part.providerMetadata);
    return { parts, failure, tokens: tokensUsed(request, draft) };
  }
}

async function attempt(
  { send, endpoint, secrets }: OpenModel,
  request: LanguageModelV3CallOptions,
  options: StreamOptions,
): Promise<Attempt> {
  const draft: Draft = { parts: [] };
  if (options.signal.aborted) return { draft, failure: stopped };

  const controller = new AbortController();
  let cutShort: ModelFailure | undefined;
  const cut = (reason: ModelFailure): void => {
    cutShort ??= reason;
    controller.abort();
  };
  const stop = (): void => cut(stopped);
  options.signal.addEventListener('abort', stop);
  const silence = setTimeout(() => cut(silent(options.silenceMs)), options.silenceMs);
  let written = 0;
  const count = (characters: number): void => {
    written += characters;
    if (written > options.longestAnswer) cut(endless(options.longestAnswer));
    controller.signal.throwIfAborted();
  };

  try {
    await send({ ...request, abortSignal: controller.signal }, draft, {
      onProgress(characters = 0) {
        silence.refresh();
        count(characters);
      },
      onDelta(kind, text) {
        count(text.length);
        options.onDelta(kind, text);
      },
    });
    // A stream can close as if all were well, without ever saying that the answer is over.
    if (!draft.finish) throw { isRetryable: true };
    return { draft, failure: cutShort ?? unfinished(draft, draft.finish) };
  } catch (error) {
    controller.abort();
    return cutShort
      ? { draft, failure: cutShort }
      : { draft, error, failure: explainFailure(error, endpoint, secrets) };
  } finally {
    clearTimeout(silence);
    options.signal.removeEventListener('abort', stop);
  }
}

function unfinished(draft: Draft, { ending, reason }: NonNullable<Draft['finish']>): ModelFailure | null {
  switch (ending) {
    case 'complete':
      return null;
    case 'output-limit':
      // A call that the limit cut in half goes back to the model as malformed.
      if (draft.parts.some((part) => part.type === 'call')) return null;
      return { code: 'model_output_limit', message: 'The model reached its output limit. Ask it to go on.' };
    case 'window-full':
      if (!hasShown(draft)) return contextExceeded;
      return {
        code: 'model_output_limit',
        message: 'The answer filled the model’s context window. Start a new chat, or pick a model with a larger one.',
      };
    case 'filtered':
      return {
        code: 'model_filtered',
        message: 'The provider’s content filter ended the answer. Reword the message, or pick another model.',
      };
    case 'malformed-call':
      return {
        code: 'model_interrupted',
        message: 'The model wrote something that its provider could not read, so no call was made. Try again.',
      };
    case 'other':
      return {
        code: 'model_interrupted',
        message: `The provider ended the answer early, for the reason “${clip(reason, 60)}”. Try again.`,
      };
  }
}

function silent(ms: number): ModelFailure {
  return {
    code: 'model_silent',
    message: `The model sent nothing for ${Math.ceil(ms / 1000)} seconds, the limit for a silent model. Try again, or pick another model.`,
  };
}

function endless(characters: number): ModelFailure {
  return {
    code: 'model_output_limit',
    message: `The answer passed the limit of ${characters.toLocaleString('en-GB')} characters for a message. Ask for less at a time.`,
  };
}
