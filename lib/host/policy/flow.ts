import type { Policy, ServerPolicy } from './compile';
import type { Source } from './facts';
import { inGroups, isAbove, type Sensitivity, strictest } from './levels';
import type { Reason } from './reasons';
import { sensitivityOf } from './sources';

type FlowTarget = {
  slug: string;
  server: ServerPolicy;
  tool: string;
  /** The tool's own ceiling, if it has one. */
  accepts: Sensitivity | null;
};

/** What the policy does when one source's data could reach the target. Null if that is no flow at all. */
export function flowReason(policy: Policy, source: Source, target: FlowTarget, groups: string[]): Reason | null {
  const pair = { source: source.server, server: target.slug };
  const entries = target.server.flows
    .get(source.server)
    ?.filter((entry) => entry.coversTool(target.tool) && inGroups(entry.groups, groups));
  if (entries?.length) {
    const outcome = strictest(entries);
    return { code: `flow_entry_${outcome}`, outcome, ...pair };
  }
  if (source.server === target.slug && target.accepts === null) return null;

  const data = sensitivityOf(policy, source);
  const accepts = target.accepts ?? target.server.accepts;
  const detail = { ...pair, data, accepts, ...(target.accepts !== null && { tool: target.tool }) };
  if (!isAbove(data, accepts)) return { code: 'flow_cleared', outcome: 'allow', ...detail };
  if (data === 'restricted') return { code: 'flow_restricted', outcome: 'deny', ...detail };
  return { code: 'flow_not_cleared', outcome: 'ask', ...detail };
}
