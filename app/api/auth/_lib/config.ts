import type { NextAuthConfig, User } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { safeReturnPath } from '@/lib/host/sign-in/return-path';
import type { Attempt } from '@/lib/host/sign-in/start-session';
import { signInWithLink } from '@/lib/host/sign-in/with-link';
import { signInWithPassword } from '@/lib/host/sign-in/with-password';
import { derivedKey } from '@/lib/platform/secret';
import { cookieName, secureCookies } from './cookies';

const COOKIES = {
  sessionToken: 'session',
  csrfToken: 'csrf',
  callbackUrl: 'return',
  state: 'state',
  nonce: 'nonce',
  pkceCodeVerifier: 'pkce',
};

/** next-auth, configured for one request to one organisation. `user.id` carries the new session's secret. */
export function authConfig(attempt: Attempt, onError: (error: Error) => void): NextAuthConfig {
  const { slug, sessionHours } = attempt.entrance;
  const credentials = (id: string, signIn: typeof signInWithPassword): ReturnType<typeof Credentials> =>
    Credentials({ id, authorize: async (input): Promise<User> => ({ id: await signIn(attempt, input) }) });

  return {
    basePath: `/api/auth/${slug}`,
    secret: derivedKey('sign-in-cookies').toString('base64url'),
    // The route rebuilds each request on the public address.
    trustHost: true,
    useSecureCookies: secureCookies(),
    cookies: Object.fromEntries(
      Object.entries(COOKIES).map(([key, purpose]) => [key, { name: cookieName(purpose, slug) }]),
    ),
    providers: [credentials('password', signInWithPassword), credentials('link', signInWithLink)],
    // next-auth has no database sessions for passwords. So the cookie holds only the secret of a row in `sessions`,
    // which each request looks up: deleting the row signs the browser out on every replica.
    session: { strategy: 'jwt', maxAge: sessionHours * 3600 },
    jwt: { encode: ({ token }) => token?.sub ?? '', decode: ({ token }) => ({ sub: token }) },
    callbacks: {
      redirect: ({ url, baseUrl }) =>
        baseUrl + safeReturnPath(url.startsWith(`${baseUrl}/`) ? url.slice(baseUrl.length) : url, `/${slug}`),
    },
    logger: { error: onError, warn: () => {} },
  };
}
