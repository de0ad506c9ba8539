import { limits } from '@/lib/platform/limits';
import { beforeSending, ClientError, networkError } from '../client-error';

export type Reply = { status: number; ok: boolean; body: Record<string, unknown> | null };

/** One request to an authorization server. No caller's signal: a refresh that is cut short loses its token. */
export async function askJson(
  fetch: typeof globalThis.fetch,
  url: string | URL,
  init: RequestInit = {},
): Promise<Reply> {
  try {
    const response = await fetch(url, {
      ...init,
      headers: { accept: 'application/json', ...init.headers },
      // A redirect must not carry a secret or a code elsewhere.
      redirect: init.method === 'POST' ? 'error' : 'follow',
      signal: AbortSignal.timeout(limits().connectMs),
    });
    return { status: response.status, ok: response.ok, body: objectIn(await response.text()) };
  } catch (error) {
    throw beforeSending(networkError(error, url));
  }
}

function objectIn(text: string): Reply['body'] {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}

export function oauthError(code: string, message: string): ClientError {
  return new ClientError(code, 'no', message);
}

export function providerUnavailable(status: number): ClientError {
  return oauthError('sign_in_unavailable', `The authorization server failed with HTTP ${status}. Try again later.`);
}

const ERROR_CODES = new Set([
  'access_denied',
  'invalid_client',
  'invalid_client_metadata',
  'invalid_grant',
  'invalid_redirect_uri',
  'invalid_request',
  'invalid_scope',
  'invalid_target',
  'server_error',
  'temporarily_unavailable',
  'unauthorized_client',
  'unsupported_grant_type',
  'unsupported_response_type',
]);

/** Only a standard code is ever repeated: these messages reach the model, and are not counted as a source. */
export function standardCode(error: unknown): string {
  return typeof error === 'string' && ERROR_CODES.has(error) ? error : 'no standard reason';
}
