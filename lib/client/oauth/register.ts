import { z } from 'zod';
import type { Provider } from './discover';
import { askJson, oauthError, providerUnavailable, standardCode } from './http';

/** Gatehouse's identity at one authorization server. */
export type OAuthClient = {
  id: string;
  secret?: string;
  privateKey?: string;
  /** The way of authenticating that registration fixed. */
  authMethod?: string;
  /** Milliseconds since 1970. */
  expiresAt?: number;
};

const Registration = z.object({
  client_id: z.string().min(1),
  client_secret: z.string().nullish(),
  client_secret_expires_at: z.number().nullish(),
  token_endpoint_auth_method: z.string().nullish(),
});

/** What Gatehouse says of itself, in its client ID metadata document and when it registers. */
export function clientMetadata(redirectUri: string): Record<string, unknown> {
  const local = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(redirectUri).hostname);
  return {
    client_name: 'Gatehouse',
    application_type: local ? 'native' : 'web',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
}

/** Dynamic registration (RFC 7591). */
export async function register(
  fetch: typeof globalThis.fetch,
  { metadata }: Provider,
  { redirectUri, scope }: { redirectUri: string; scope?: string },
): Promise<OAuthClient> {
  const advice = `An admin must register Gatehouse there, with the callback ${redirectUri}, and enter the client ID in this server’s settings.`;
  if (!metadata.registration_endpoint) {
    throw oauthError('client_needed', `The authorization server does not let clients register themselves. ${advice}`);
  }
  const supported = metadata.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
  const method = ['client_secret_basic', 'client_secret_post'].find((each) => supported.includes(each)) ?? 'none';
  const { status, ok, body } = await askJson(fetch, metadata.registration_endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...clientMetadata(redirectUri), token_endpoint_auth_method: method, scope }),
  });
  if (status >= 500 || status === 429) throw providerUnavailable(status);
  if (status === 404 || status === 405) {
    const message =
      'No way to sign in was found. If the server takes an API key, an admin must enter it under Headers.';
    throw oauthError('client_needed', `${message} If it takes OAuth: ${advice}`);
  }
  const registered = ok && Registration.safeParse(body).data;
  if (!registered) {
    const reason = `HTTP ${status}, ${standardCode(body?.error)}`;
    throw oauthError('client_needed', `The authorization server would not register Gatehouse (${reason}). ${advice}`);
  }
  return {
    id: registered.client_id,
    secret: registered.client_secret || undefined,
    authMethod: registered.token_endpoint_auth_method ?? undefined,
    expiresAt: (registered.client_secret_expires_at ?? 0) * 1000 || undefined,
  };
}
