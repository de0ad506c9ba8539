import ipaddr from 'ipaddr.js';

export type Target = { hostname: string; port: number; secure: boolean };

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export function targetOf(url: { protocol: string; hostname: string; port: string }): Target {
  const secure = url.protocol === 'https:';
  return { hostname: bareHost(url.hostname), port: Number(url.port) || (secure ? 443 : 80), secure };
}

/** The `host:port` entry that would allow this target. */
export function allowanceFor({ hostname, port }: Target): string {
  return `${hostname.includes(':') ? `[${hostname}]` : hostname}:${port}`;
}

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast';
  // An IPv6-only network reaches all of IPv4 through NAT64, so the embedded address decides.
  if (address.match(ipaddr.IPv6.parse('64:ff9b::'), 96)) {
    return isPublicAddress(address.toByteArray().slice(12).join('.'));
  }
  return address.range() === 'unicast' && address.match(ipaddr.IPv6.parse('2000::'), 3);
}

/** Whether an entry of the allow list names this host, at any address that it resolves to. */
export function isAllowedByName(allow: readonly string[], target: Target): boolean {
  return allow.some((entry) => hostOf(entry, target.port) === target.hostname);
}

/** Whether the target may be reached at this address: public over TLS, or covered by the allow list. */
export function mayConnect(allow: readonly string[], target: Target, text: string): boolean {
  if (target.secure && isPublicAddress(text)) return true;
  const address = ipaddr.process(text);
  return isAllowedByName(allow, target) || allow.some((entry) => covers(entry.trim(), address, target.port));
}

function covers(entry: string, address: Address, port: number): boolean {
  if (ipaddr.isValidCIDR(entry)) {
    const [network, bits] = ipaddr.parseCIDR(entry);
    return network.kind() === address.kind() && address.match(network, bits);
  }
  const host = hostOf(entry, port);
  return host !== null && ipaddr.isValid(host) && ipaddr.process(host).toString() === address.toString();
}

/** The host of a `host` or `host:port` entry, or null if it is for another port. */
function hostOf(entry: string, port: number): string | null {
  const text = entry.trim();
  const withPort = /^(\[.+\]|[^:]+):(\d+)$/.exec(text);
  if (!withPort) return bareHost(text);
  return Number(withPort[2]) === port ? bareHost(withPort[1] ?? '') : null;
}

function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
}
