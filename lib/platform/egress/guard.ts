import type { Dispatcher } from 'undici';
import { localAddress } from '../local-services';
import { settings } from '../settings';
import { targetOf } from './addresses';
import { checkProxiedTarget, dispatcherFor, localDispatcher, usesProxy } from './dispatcher';
import { EgressError } from './refusal';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DEFAULT_DEADLINE_MS = 30_000;

export type Outgoing = RequestInit & { signal: AbortSignal };

/** Makes one request, and follows no redirect. */
type Carrier<Reply> = {
  send: (url: URL, init: Outgoing, dispatcher: Dispatcher) => Promise<Reply>;
  discard: (reply: Reply) => unknown;
};

/**
 * The one way out. `allow` holds the organisation's own allowances; the operator's are added here.
 * A request that brings no signal of its own gets 30 seconds.
 */
export function guard<Reply extends Pick<Response, 'status' | 'headers'>>(
  options: { allow: readonly string[]; maxBytes: number },
  { send, discard }: Carrier<Reply>,
): (address: string | URL, init: RequestInit) => Promise<Reply> {
  const allow = [...settings().egressAllow, ...options.allow];
  const dispatcher = dispatcherFor(allow, options.maxBytes);
  const proxied = usesProxy();

  return async (address, given) => {
    let url = checkedUrl(address);
    let init: Outgoing = { ...given, signal: given.signal ?? AbortSignal.timeout(DEFAULT_DEADLINE_MS) };

    // Only when asked for by name: no redirect leads to a listener in this process.
    const local = await localAddress(url);
    if (local) return send(local, init, localDispatcher());

    for (let redirects = 0; ; redirects++) {
      if (proxied) await checkProxiedTarget(allow, targetOf(url));
      const reply = await send(url, init, dispatcher);
      const location = REDIRECTS.has(reply.status) ? reply.headers.get('location') : null;
      if (location === null || init.redirect === 'manual') return reply;

      await discard(reply);
      if (init.redirect === 'error' || redirects === MAX_REDIRECTS) {
        throw new EgressError('too_many_redirects', `${url.host} redirects elsewhere. Use the final address.`);
      }
      const next = checkedUrl(location, url);
      init = redirected(init, reply.status, next.origin === url.origin);
      url = next;
    }
  };
}

function checkedUrl(text: string | URL, base?: URL): URL {
  const url = URL.parse(text, base);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new EgressError('invalid_url', 'That is not a web address. It must start with https:// or http://.');
  }
  if (url.username || url.password) {
    throw new EgressError('invalid_url', 'An address cannot hold a user name or password. Put them in a header.');
  }
  return url;
}

function redirected(init: Outgoing, status: number, sameOrigin: boolean): Outgoing {
  const keepsBody = status === 307 || status === 308;
  // Keys travel under many header names, so another origin gets only the two that cannot be secret.
  const headers = [...new Headers(init.headers)].filter(([name]) =>
    name.startsWith('content-') ? keepsBody && name === 'content-type' : sameOrigin || name === 'accept',
  );
  return keepsBody ? { ...init, headers } : { ...init, headers, method: 'GET', body: null };
}
