import { lookup } from 'node:dns';
import { lookup as resolve } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { LRUCache } from 'lru-cache';
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { limits } from '../limits';
import { shared } from '../shared';
import { isAllowedByName, mayConnect, type Target, targetOf } from './addresses';
import { refusal } from './refusal';

/** An open socket was checked against one allow list, so only requests with that list may reuse it. */
export function dispatcherFor(allow: readonly string[], maxBytes: number): Dispatcher {
  const dispatchers = shared('egress.dispatchers', () => new LRUCache<string, Dispatcher>({ max: 500 }));
  const key = JSON.stringify([allow, maxBytes]);
  let dispatcher = dispatchers.get(key);
  if (!dispatcher) {
    dispatcher = new EnvHttpProxyAgent({
      connect: guardedConnector(allow),
      proxyTunnel: false,
      maxResponseSize: maxBytes,
      headersTimeout: limits().callWithProgressMs,
      bodyTimeout: limits().callWithProgressMs,
    });
    dispatchers.set(key, dispatcher);
  }
  return dispatcher;
}

/** For listeners in this process, which no proxy could reach. */
export function localDispatcher(): Dispatcher {
  return shared('egress.local', () => new Agent());
}

/**
 * A proxy resolves the name itself, so this is the only look that the guard gets at a proxied target.
 * Networks behind a proxy often cannot resolve outside names at all; then the last word is the proxy's.
 */
export async function checkProxiedTarget(allow: readonly string[], target: Target): Promise<void> {
  if (isAllowedByName(allow, target)) return;
  const addresses = await resolve(target.hostname, { all: true }).catch(() => []);
  const refused = addresses.some(({ address }) => !mayConnect(allow, target, address));
  if (refused || (addresses.length === 0 && !target.secure)) throw refusal(target);
}

export function usesProxy(): boolean {
  const { http_proxy, HTTP_PROXY, https_proxy, HTTPS_PROXY } = process.env;
  return Boolean(http_proxy || HTTP_PROXY || https_proxy || HTTPS_PROXY);
}

function guardedConnector(allow: readonly string[]): buildConnector.connector {
  return (options, callback) => {
    const target = targetOf(options);
    // Node does not call `lookup` for an address literal.
    if (isIP(target.hostname) && !mayConnect(allow, target, target.hostname)) return callback(refusal(target), null);
    const connect = buildConnector({
      lookup: guardedLookup(allow, target),
      timeout: limits().connectMs,
      maxCachedSessions: 0,
    });
    return connect(options, callback);
  };
}

/** The socket gets the very addresses that were checked, so a second DNS answer cannot redirect it. */
function guardedLookup(allow: readonly string[], target: Target): LookupFunction {
  return (hostname, options, callback) => {
    lookup(hostname, { ...options, all: true }, (error, addresses) => {
      if (error) return callback(error, []);
      const permitted = addresses.filter(({ address }) => mayConnect(allow, target, address));
      const [first] = permitted;
      if (!first) return callback(refusal(target), []);
      return options.all ? callback(null, permitted) : callback(null, first.address, first.family);
    });
  };
}
