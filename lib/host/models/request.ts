import { isDeepStrictEqual } from 'node:util';
import { type Asked, callOptions } from '@/lib/models/call-options';
import type { Demands } from '@/lib/models/demands';
import type { OnDelta, Send } from '@/lib/models/draft';
import { openModel } from '@/lib/models/open-model';
import { type Streamed, streamAnswer } from '@/lib/models/stream-answer';
import { telemetryName } from '@/lib/models/telemetry-name';
import { guardedFetch } from '@/lib/platform/egress/fetch';
import { guardedStream } from '@/lib/platform/egress/stream';
import { limits } from '@/lib/platform/limits';
import { tracedModel } from '@/lib/platform/telemetry/traced';
import type { ModelEntry } from './load';
import type { ModelSettings } from './settle';
import { storeDemands } from './store';

export type ModelRequest = Asked & { retries?: number; signal: AbortSignal; onDelta?: OnDelta };

/** A provider names one demand in each refusal. */
const mostRefusals = 4;

/** A stream spends some 200 bytes on each token, so it is far larger than its text. */
const longestStream = 256 * 1024 * 1024;

const opened = new WeakMap<ModelSettings, { allowed: string; send: Promise<Send> }>();

function senderFor(model: ModelSettings, allow: string[]): Promise<Send> {
  const allowed = allow.join();
  let open = opened.get(model);
  if (open?.allowed !== allowed) {
    const bounds = { allow, maxBytes: longestStream };
    open = {
      allowed,
      send: openModel(model, model.secrets, guardedFetch(bounds), guardedStream(bounds)),
    };
    opened.set(model, open);
  }
  return open.send;
}

/** Asks one of an organisation's models, and remembers what its provider demanded on the way. */
export async function requestModel(model: ModelEntry, egressAllow: string[], request: ModelRequest): Promise<Streamed> {
  const { demands, ...answer } = await requestMeetingDemands(model, egressAllow, request);
  await storeDemands(model, demands);
  return answer;
}

/** Asks again after a refusal that says what the provider would accept. */
export async function requestMeetingDemands(
  settings: ModelSettings,
  egressAllow: string[],
  request: ModelRequest,
): Promise<Streamed & { demands: Demands }> {
  for (let model = settings, refusals = 0; ; refusals += 1) {
    const answer = await requestOnce(model, egressAllow, request);
    const demands = { ...model.demands, ...answer.failure?.demand };
    const hasMore = answer.failure?.demand && answer.parts.length === 0 && !isDeepStrictEqual(demands, model.demands);
    if (!hasMore || refusals === mostRefusals) return { ...answer, demands: model.demands };
    model = { ...model, demands };
  }
}

/** Through the egress guard, and within the limits. */
async function requestOnce(model: ModelSettings, egressAllow: string[], request: ModelRequest): Promise<Streamed> {
  const { signal, onDelta = () => undefined, retries = 3 } = request;
  const open = { endpoint: model, secrets: model.secrets, send: await senderFor(model, egressAllow) };
  const maxOutputTokens = request.maxOutputTokens ?? model.maxOutputTokens ?? undefined;
  const call = callOptions(model, { ...request, maxOutputTokens });
  const { modelSilenceMs: silenceMs, messageBytes: longestAnswer } = limits();
  return tracedModel(
    { provider: telemetryName(model), model: model.model },
    () => streamAnswer(open, call, { signal, onDelta, retries, silenceMs, longestAnswer }),
    ({ failure, tokens }) => ({
      error: failure?.code,
      inputTokens: tokens.inputTokens,
      outputTokens: tokens.outputTokens,
    }),
  );
}
