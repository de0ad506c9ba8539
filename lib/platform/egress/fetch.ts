import { type Dispatcher, type RequestInit as UndiciInit, fetch as undiciFetch } from 'undici';
import { limits } from '../limits';
import { localAddress } from '../local-services';
import { settings } from '../settings';
import { targetOf } from './addresses';
import { checkProxiedTarget, dispatcherFor, localDispatcher, usesProxy } from './dispatcher';
import { EgressError, tooLarge } from './refusal';

export { explainNetworkError } from './explain';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DEFAULT_DEADLINE_MS = 30_000;

/**
 * The one way out. `allow` holds the organisation's own allowances; the operator's are added here.
 * A request that brings no signal of its own gets 30 seconds.
 */
export function guardedFetch(options: { allow: readonly string[]; maxBytes?: number }): typeof fetch {
  const allow = [...settings().egressAllow, ...options.allow];
  const maxBytes = options.maxBytes ?? limits().resultBytes;
  const dispatcher = dispatcherFor(allow, maxBytes);
  const proxied = usesProxy();

  return async (input, given = {}) => {
    const isUrl = typeof input === 'string' || input instanceof URL;
    let url = checkedUrl(isUrl ? input : input.url);
    let init = isUrl ? given : { ...(await initOf(input)), ...given };
    const signal = init.signal ?? AbortSignal.timeout(DEFAULT_DEADLINE_MS);

    // Only when asked for by name: no redirect leads to a listener in this process.
    const local = await localAddress(url);
    if (local) return send(local, { ...init, signal }, localDispatcher());

    for (let redirects = 0; ; redirects++) {
      if (proxied) await checkProxiedTarget(allow, targetOf(url));
      const response = await send(url, { ...init, signal }, dispatcher);
      const location = REDIRECTS.has(response.status) ? response.headers.get('location') : null;
      if (location === null || init.redirect === 'manual') return capDecompressed(response, maxBytes);

      await response.body?.cancel();
      if (init.redirect === 'error' || redirects === MAX_REDIRECTS) {
        throw new EgressError('too_many_redirects', `${url.host} redirects elsewhere. Use the final address.`);
      }
      const next = checkedUrl(location, url);
      init = redirected(init, response.status, next.origin === url.origin);
      url = next;
    }
  };
}

function send(url: URL, init: RequestInit, dispatcher: Dispatcher): Promise<Response> {
  return undiciFetch(url, { ...init, dispatcher, redirect: 'manual' } as UndiciInit) as unknown as Promise<Response>;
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

async function initOf(request: Request): Promise<RequestInit> {
  const { method, headers, signal, redirect } = request;
  return { method, headers, signal, redirect, body: request.body && (await request.arrayBuffer()) };
}

function redirected(init: RequestInit, status: number, sameOrigin: boolean): RequestInit {
  const keepsBody = status === 307 || status === 308;
  // Keys travel under many header names, so another origin gets only the two that cannot be secret.
  const headers = [...new Headers(init.headers)].filter(([name]) =>
    name.startsWith('content-') ? keepsBody && name === 'content-type' : sameOrigin || name === 'accept',
  );
  return keepsBody ? { ...init, headers } : { ...init, headers, method: 'GET', body: null };
}

/** The dispatcher counts bytes on the wire; a compressed reply is counted again as it expands. */
function capDecompressed(response: Response, maxBytes: number): Response {
  if (!response.body || !response.headers.has('content-encoding')) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.byteLength;
      if (size > maxBytes) throw tooLarge(maxBytes);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
