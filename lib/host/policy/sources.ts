import type { Policy } from './compile';
import type { Facts, Source } from './facts';
import type { Sensitivity } from './levels';

export function sensitivityOf(policy: Policy, source: Source): Sensitivity {
  return policy.servers.get(source.server)?.data ?? policy.departed.get(source.server) ?? source.data;
}

/** The servers through which an outsider could have written into the conversation. Empty if it is not exposed. */
export function exposedBy(policy: Policy, { sources, offered }: Pick<Facts, 'sources' | 'offered'>): string[] {
  // Lowering a server's trust reaches back into open conversations; raising it does not.
  const trustNow = (slug: string): string => policy.servers.get(slug)?.trust ?? 'trusted';
  const read = sources.filter((source) => !source.trusted || trustNow(source.server) !== 'trusted');
  const shown = offered.filter((offer) => offer.untrusted || trustNow(offer.server) === 'untrusted');
  return [...new Set([...read, ...shown].map(({ server }) => server))].sort();
}
