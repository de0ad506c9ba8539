import { explainNetworkError } from '@/lib/platform/egress/fetch';
import type { Endpoint, Secrets } from './providers';
import { clip } from './text';

/** `message` is worded for an admin. `said` is the provider's own part of it. */
export type ModelFailure = { code: string; message: string; host?: string; said?: string };

export const quote = (said: string): string => `The provider said: “${said}”`;

/** The fields of the AI SDK's errors, and of the plain objects that providers send inside a stream. */
type ProviderError = {
  name?: string;
  message?: unknown;
  statusCode?: number;
  isRetryable?: boolean;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  cause?: unknown;
};

const fieldsOf = (error: unknown): ProviderError =>
  typeof error === 'object' && error ? error : { message: String(error) };

const tooLong =
  /context.{0,12}(length|window|size|limit)|(prompt|input) is too long|too many (input )?tokens|exceeds the maximum number of tokens/i;

/** `fetch` wraps what the network did as a cause. The guard's own refusals have a code. */
const isFetchFailure = (error: unknown): boolean =>
  error instanceof Error && !error.name.startsWith('AI_') && (error.cause !== undefined || 'code' in error);

/** A 408, 409, 429 or 5xx, a lost connection, or an overload reported inside a stream that began well. */
export function isTransient(error: unknown): boolean {
  const { statusCode, isRetryable, message, responseBody } = fieldsOf(error);
  if (responseBody?.includes('insufficient_quota')) return false;
  if (statusCode && statusCode >= 400) return [408, 409, 429].includes(statusCode) || statusCode >= 500;
  if (isFetchFailure(error)) return (error as Error).name === 'TypeError';
  return isRetryable ?? /overloaded|throttl|rate.?limit|too many requests|unavailable/i.test(String(message));
}

export function retryAfterMs(error: unknown): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after } = fieldsOf(error).responseHeaders ?? {};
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
export function explainFailure(error: unknown, endpoint: Endpoint, secrets: Secrets): ModelFailure {
  const { name, statusCode: status, cause, responseBody, responseHeaders } = fieldsOf(error);
  const host = new URL(endpoint.baseUrl).host;
  const said = providerWords(error, secrets);
  const failure = (code: string, why: string, next: string): ModelFailure => ({
    code,
    message: [why, next, said && quote(said)].filter(Boolean).join(' '),
    said,
  });

  if (name === 'NotAStream') return notAModel(endpoint);
  if (!status && (name === 'AI_APICallError' || isFetchFailure(error))) {
    const { code, ...problem } = explainNetworkError(name === 'AI_APICallError' ? cause : error, endpoint.baseUrl);
    if (code === 'connection_lost') return { code: 'model_interrupted', message: `${problem.message} Try again.` };
    return { ...problem, code: code === 'egress_refused' ? code : 'model_unreachable' };
  }
  // Some servers begin a stream, and only then say that the prompt is too long.
  if ((!status || status < 400) && !tooLong.test(said)) {
    return failure('model_interrupted', `The answer from ${host} broke off.`, 'Try again.');
  }
  if (status === 401 || status === 403 || /API.key.(not.valid|invalid)/i.test(said)) {
    return failure(
      'model_key_refused',
      `${host} refused the key (HTTP ${status}).`,
      'Check the key, and that it may use this model.',
    );
  }
  if (status === 402 || responseBody?.includes('insufficient_quota')) {
    return failure('model_no_credit', `The account at ${host} is out of credit.`, 'Top it up with the provider.');
  }
  if (status === 429) {
    const seconds = Math.ceil((retryAfterMs(error) ?? 0) / 1000);
    return failure(
      'model_rate_limited',
      `${host} is limiting requests.`,
      `Try again in ${seconds > 1 ? `${seconds} seconds` : 'a moment'}, or pick another model.`,
    );
  }
  if (isTransient(error)) {
    return failure(
      'model_unavailable',
      `${host} is unavailable (HTTP ${status}).`,
      'Try again in a moment, or pick another model.',
    );
  }
  if (status === 413 || tooLong.test(said)) {
    return failure(
      'model_context_exceeded',
      'This is more than the model can read at once.',
      'Send less, or pick a model with a larger context window.',
    );
  }
  if (status === 404 || status === 405) {
    if (responseHeaders?.['content-type']?.includes('html')) return notAModel(endpoint);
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

function providerWords(error: unknown, secrets: Secrets): string {
  const { name, message, error: inner } = fieldsOf(error) as ProviderError & { error?: ProviderError };
  // These are the words of a parser here, which quote the stream.
  if (/^(AI_TypeValidation|AI_JSONParse|Syntax|Type|Range)Error$/.test(name ?? '')) return '';
  const words = message ?? inner?.message;
  const redacted = Object.values(secrets).reduce(
    (text, secret) => (secret ? text.replaceAll(secret, '[key]') : text),
    typeof words === 'string' ? words : '',
  );
  return clip(redacted.trim(), 300);
}
