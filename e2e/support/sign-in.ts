import { apiClient } from './api';

export const PASSWORD = 'a long test password';

/** The part of a browser that signing in needs: it keeps cookies, names its origin and follows no redirect. */
export function cookieClient(origin: string, slug: string, transport = fetch) {
  const jar = new Map<string, string>();
  async function send(request: Request) {
    request.headers.set('cookie', [...jar].map(([name, value]) => `${name}=${value}`).join('; '));
    if (!request.headers.has('origin')) request.headers.set('origin', origin);
    const response = await transport(new Request(request, { redirect: 'manual' }));
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = line.match(/^([^=]+)=([^;]*)/);
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    return response;
  }
  const endpoints = apiClient(`${origin}/api/auth/${slug}`, null, send);

  /** Posts to next-auth as the sign-in pages do, and returns `{ status, headers, body }`. */
  async function auth(action: string, fields = {}) {
    const { csrfToken } = await endpoints.get('csrf');
    return endpoints.send('POST', action, { ...fields, csrfToken }, { 'x-auth-return-redirect': '1' });
  }
  return { jar, send, auth, api: apiClient(`${origin}/api/v1/orgs/${slug}`, null, send) };
}

/** Opens an invitation or reset link and sets `PASSWORD`. `cookie` is ready for Playwright's `addCookies`. */
export async function acceptInvite(inviteUrl: string, { name = undefined, transport = fetch } = {}) {
  const { origin, pathname } = new URL(inviteUrl);
  const [, slug, , token] = pathname.split('/');
  const client = cookieClient(origin, slug, transport);
  const answer = await client.auth('callback/link', { token, name, password: PASSWORD });
  if (answer.status !== 200) throw new Error(`The link was refused: ${answer.status} ${JSON.stringify(answer.body)}`);
  const [cookie, value] = [...client.jar].find(([key]) => key.includes('.session.'));

  async function createToken() {
    const { permissions } = await client.api.get('my/profile');
    return (await client.api.post('my/tokens', { name: 'Test', scopes: permissions })).token;
  }
  return { ...client, cookie: { name: cookie, value, url: origin }, password: PASSWORD, createToken };
}
