import { clip } from '@/lib/platform/clip';
import { explainNetworkError } from '@/lib/platform/egress/fetch';
import { type Demands, demandIn } from './demands';
import { type ProviderError, readError } from './provider-error';
import type { Endpoint, Secrets } from './providers';

/** `message` is worded for an admin. `said` is the provider's own part of it, and `demand` what it would accept. */
export type ModelFailure = { code: string; message: string; host?: string; said?: string; demand?: Demands };

export const quote = (said: string): string => `The provider said: “${said}”`;

export const contextExceeded: ModelFailure = {
  code: 'model_context_exceeded',
  message: 'This is more than the model can read at once. Send less, or pick a model with a larger context window.',
};

const overflowWordings = [
  /context.{0,12}(length|window|size|limit)/i,
  /(prompt|input) is too (long|large)|too many (input )?tokens/i,
  /exceeds the maximum number of tokens|input tokens exceed|exceeded model token limit/i,
  /maximum prompt length|prompt token count of \d+ exceeds|reduce the length of the (messages|prompt)/i,
  /range of input length|longer than the maximum model length/i,
];

/** Bedrock throttles with "Too many tokens, please wait", whatever the status. */
const isThrottled = ({ status, words }: ProviderError): boolean =>
  status === 429 || /too many (tokens|requests).{0,30}\bwait/i.test(words);

const isOverflow = (error: ProviderError): boolean =>
  !isThrottled(error) &&
  (error.status === 413 || overflowWordings.some((wording) => wording.test(`${error.codes}\n${error.words}`)));

const isOutOfCredit = ({ status, codes }: ProviderError): boolean =>
  status === 402 || codes.includes('insufficient_quota');

/** `fetch` wraps what the network did as a cause. The guard's own refusals have a code. */
const isFetchFailure = (error: unknown): error is Error =>
  error instanceof Error && !error.name.startsWith('AI_') && (error.cause !== undefined || 'code' in error);

/** A 408, 409, 429 or 5xx, in the response or inside a stream that began well, or a lost connection. */
export function isTransient(thrown: unknown): boolean {
  const error = readError(thrown);
  if (isOutOfCredit(error) || isOverflow(error)) return false;
  if (isThrottled(error)) return true;
  if (error.status) return [408, 409].includes(error.status) || error.status >= 500;
  if (isFetchFailure(thrown)) return error.name === 'TypeError';
  const { isRetryable }: { isRetryable?: boolean } = Object(thrown);
  return isRetryable ?? /overloaded|throttl|rate.?limit|too many requests|unavailable/i.test(error.words);
}

export function retryAfterMs(error: unknown): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after } = readError(error).headers;
  const wait = [Number(ms), Number(after) * 1000, Date.parse(after ?? '') - Date.now()].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(wait, 0);
}

function notAModel({ baseUrl }: Endpoint): ModelFailure {
  return {
    code: 'model_bad_answer',
    message: `${baseUrl} answered, but not as this kind of model does; it may be a web page. Check the provider and the base URL, which often ends in /v1.`,
  };
}

/** Names the cause and the next step. The error itself is never logged or shown: it holds the whole request. */
export function explainFailure(thrown: unknown, endpoint: Endpoint, secrets: Secrets): ModelFailure {
  const error = readError(thrown);
  const { name, status, words } = error;
  const host = new URL(endpoint.baseUrl).host;
  const said = clip(withoutSecrets(words, secrets), 300);
  const failure = (code: string, ...sentences: string[]): ModelFailure => ({
    code,
    message: [...sentences, said && quote(said)].filter(Boolean).join(' '),
    said,
    demand: demandIn(words),
  });

  if (name === 'NotAStream') return notAModel(endpoint);
  if (name === 'AI_TypeValidationError') {
    return failure(
      'model_bad_answer',
      `${host} sent an event that is not in this provider’s format.`,
      'If it is another maker’s server, add it as OpenAI-compatible.',
    );
  }
  if (!error.answered && (name === 'AI_APICallError' || isFetchFailure(thrown))) {
    const cause = name === 'AI_APICallError' ? (thrown as Error).cause : thrown;
    const { code, ...problem } = explainNetworkError(cause, endpoint.baseUrl);
    if (code === 'connection_lost') return { code: 'model_interrupted', message: `${problem.message} Try again.` };
    return { ...problem, code: code === 'egress_refused' ? code : 'model_unreachable' };
  }
  if (status === 401 || status === 403 || /API.key.(not.valid|invalid)/i.test(said)) {
    return failure(
      'model_key_refused',
      `${host} refused the key${status ? ` (HTTP ${status})` : ''}.`,
      'Check the key, and that it may use this model.',
    );
  }
  if (isOutOfCredit(error)) {
    return failure('model_no_credit', `The account at ${host} is out of credit.`, 'Top it up with the provider.');
  }
  if (isThrottled(error)) {
    const seconds = Math.ceil((retryAfterMs(thrown) ?? 0) / 1000);
    return failure(
      'model_rate_limited',
      `${host} is limiting requests.`,
      `Try again in ${seconds > 1 ? `${seconds} seconds` : 'a moment'}, or pick another model.`,
    );
  }
  if (isOverflow(error)) return failure(contextExceeded.code, contextExceeded.message);
  if (!status) return failure('model_interrupted', `The answer from ${host} broke off.`, 'Try again.');
  if (isTransient(thrown)) {
    return failure(
      'model_unavailable',
      `${host} is unavailable (HTTP ${status}).`,
      'Try again in a moment, or pick another model.',
    );
  }
  if (status === 404 || status === 405) {
    if (error.headers['content-type']?.includes('html')) return notAModel(endpoint);
    return failure(
      'model_not_found',
      `${endpoint.baseUrl} has no model “${endpoint.model}” (HTTP ${status}).`,
      'Check the model id and the base URL, which often ends in /v1.',
    );
  }
  return failure(
    'model_refused',
    `${host} refused the request (HTTP ${status}).`,
    'Check that the model’s settings match what it can do, such as tools, images and reasoning.',
  );
}

function withoutSecrets(words: string, secrets: Secrets): string {
  return Object.values(secrets).reduce((text, secret) => (secret ? text.replaceAll(secret, '[key]') : text), words);
}
