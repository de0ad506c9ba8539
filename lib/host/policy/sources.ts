import type { Policy } from './compile';
import type { Facts, Source } from './facts';
import type { Sensitivity, Trust } from './levels';

const DISTRUSTED: (Trust | undefined)[] = ['untrusted', 'blocked'];

export function sensitivityOf(policy: Policy, source: Source): Sensitivity {
  return policy.servers.get(source.server)?.data ?? policy.departed.get(source.server) ?? source.data;
}

/** The servers through which an outsider could have written into the conversation. Empty if it is not exposed. */
export function exposedBy(policy: Policy, { sources, offered }: Pick<Facts, 'sources' | 'offered'>): string[] {
  // Withdrawing trust reaches back into open conversations; granting it does not.
  const read = sources.filter(
    ({ server, trusted, tools = [] }) =>
      !trusted || tools.some((tool) => policy.servers.get(server)?.tools.get(tool)?.content !== 'trusted'),
  );
  const shown = offered.filter(
    ({ server, untrusted }) => untrusted || DISTRUSTED.includes(policy.servers.get(server)?.trust),
  );
  return [...new Set([...read, ...shown].map(({ server }) => server))].sort();
}
