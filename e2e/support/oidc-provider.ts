import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

type Options = {
  /** Registers the client `gatehouse` with these callbacks. */
  redirectUris: string[];
  /** Claims by subject. Change the object to change what the next sign-in says. */
  accounts: Record<string, Record<string, unknown>>;
  /** Merged over the oidc-provider configuration: features, lifetimes, scopes. */
  configuration?: Record<string, unknown>;
};

const signingKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

// The library's own development pages load a web font, and tests stay on loopback.
const LOGIN_PAGE = `<!doctype html><html lang="en"><title>Test provider</title>
<form method="post"><label>Account <input name="account"></label><button>Continue</button></form></html>`;

/** A real OpenID provider on loopback. Its one page asks for an account's subject; consent is given unasked. */
export async function startOidcProvider({ redirectUris, accounts, configuration }: Options) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const issuer = `http://127.0.0.1:${port}`;
  const client = { clientId: 'gatehouse', clientSecret: randomBytes(24).toString('hex') };

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: client.clientId,
        client_secret: client.clientSecret,
        redirect_uris: redirectUris,
        grant_types: ['authorization_code'],
      },
    ],
    jwks: { keys: [signingKey] },
    // Cookies ignore ports, so providers that share a browser need their own names.
    cookies: { keys: [randomBytes(16).toString('hex')], names: { session: `provider_${port}` } },
    claims: { email: ['email', 'email_verified'], profile: ['name', 'groups', 'hasgroups'] },
    conformIdTokenClaims: false,
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => accounts[sub] && { accountId: sub, claims: () => ({ sub, ...accounts[sub] }) },
    ...configuration,
    features: { devInteractions: { enabled: false }, ...(configuration?.features as object) },
  });

  async function interact(request, response) {
    const { prompt, params, session, grantId } = await provider.interactionDetails(request, response);
    if (prompt.name === 'login') {
      if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
      const accountId = new URLSearchParams(await text(request)).get('account');
      const result = accounts[accountId] ? { login: { accountId } } : { error: 'access_denied' };
      return provider.interactionFinished(request, response, result);
    }
    const grant = grantId
      ? await provider.Grant.find(grantId)
      : new provider.Grant({ accountId: session.accountId, clientId: params.client_id });
    grant.addOIDCScope(prompt.details.missingOIDCScope ?? []);
    for (const [resource, scopes] of Object.entries(prompt.details.missingResourceScopes ?? {})) {
      grant.addResourceScope(resource, scopes);
    }
    return provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
  }

  const received: string[] = [];
  const handle = provider.callback();
  server.on('request', (request, response) => {
    received.push(`${request.method} ${new URL(request.url, issuer).pathname}`);
    if (!request.url.startsWith('/interaction/')) return handle(request, response);
    interact(request, response).catch((error) => response.writeHead(500).end(String(error)));
  });

  /** Does what a person does between an authorization URL and the callback, and returns the callback's URL. */
  async function authorize(url: string, account: string): Promise<string> {
    const cookies = new Map<string, string>();
    let next = url;
    let form: RequestInit = {};
    for (let step = 0; step < 12; step++) {
      if (new URL(next).origin !== issuer) return next;
      const cookie = [...cookies.values()].join('; ');
      const response = await fetch(next, { ...form, headers: { cookie }, redirect: 'manual' });
      for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
      const body = await response.text();
      if (response.status >= 400) throw new Error(`The provider answered ${response.status}: ${body}`);
      const location = response.headers.get('location');
      form = location ? {} : { method: 'POST', body: new URLSearchParams({ account }) };
      next = new URL(location ?? next, issuer).href;
    }
    throw new Error('The provider never redirected back.');
  }

  async function close() {
    server.closeAllConnections();
    await once(server.close(), 'close');
  }

  return { issuer, ...client, provider, received, authorize, close };
}
