import type { Policy, ServerPolicy, ToolPolicy } from './compile';
import type { Condition } from './condition-schema';
import type { RuleEntry } from './document';
import { type Issue, suggest } from './issues';
import type { Known, KnownServer } from './known';
import { isAbove, listOf, UPLOAD } from './levels';
import { pointerSegments, wildcard } from './values';

/** What is valid but probably not meant. Warnings never stop a policy from being published. */
export function warningsFor(policy: Policy, known: Known): Issue[] {
  const servers = [...policy.servers]
    .filter(([, server]) => server.trust !== 'blocked')
    .flatMap(([slug, server]) => serverWarnings(policy, slug, server, known.servers.get(slug)));
  const rules = (policy.document.rules ?? []).flatMap((rule, index) =>
    ruleWarnings(policy, rule, known).map((message) => ({ path: ['rules', index], message })),
  );
  const models = known.publishedModels
    .filter((name) => policy.models.has(name) && !known.models.includes(name))
    .map((name) => ({ path: ['models', name], message: `The model ${name} has been removed.` }));
  return [...servers, ...models, ...flowWarnings(policy), ...rules];
}

function serverWarnings(policy: Policy, slug: string, server: ServerPolicy, live: KnownServer | undefined): Issue[] {
  const warnings: Issue[] = [];
  const warn = (message: string, ...path: string[]): void => {
    warnings.push({ path: ['servers', slug, ...path], message });
  };
  if (isAbove(server.accepts, server.data)) {
    warn(
      `${slug} accepts ${server.accepts} data but its results count as ${server.data}. If it can store what it is sent and return it later, raise its data or lower what it accepts.`,
    );
  }
  for (const [name, tool] of server.tools) {
    const claimsTrusted = policy.document.servers[slug]?.tools?.[name]?.content === 'trusted';
    if (claimsTrusted && tool.content === null) {
      warn(`The results of ${name} still expose a chat, because ${slug} is not a trusted server.`, 'tools', name);
    }
    for (const message of toolWarnings(`${name} on ${slug}`, tool, live?.tools.get(name))) warn(message, 'tools', name);
  }
  if (!live) return warnings;
  for (const name of Array.isArray(server.prompts) ? server.prompts : []) {
    if (live.prompts.includes(name)) continue;
    warn(`${slug} has no prompt called “${name}”. ${suggest(name, live.prompts)}`, 'prompts');
  }
  if (server.instructions !== null && server.instructions !== live.instructions) {
    warn(`The instructions of ${slug} have changed since they were reviewed.`, 'instructions');
  }
  return warnings;
}

function toolWarnings(label: string, tool: ToolPolicy, live?: { fingerprint: string; arguments: string[] }): string[] {
  const warnings: string[] = [];
  const changes = tool.effect === 'write' || tool.effect === 'destructive';
  if (changes && tool.approval === 'none' && tool.approvers.length === 0 && tool.accepts === null) {
    warnings.push(`${label} changes things with no approval and no limit of its own on the data it accepts.`);
  }
  if (!live) return [...warnings, `${label} is no longer listed by its server.`];
  if (live.fingerprint !== tool.fingerprint) warnings.push(`${label} differs from its pinned definition: review it.`);
  for (const pointer of Array.isArray(tool.destinations) ? tool.destinations : []) {
    const advice = unknownArgument(pointer, live.arguments);
    if (advice) warnings.push(`${label} has no argument ${pointer} to be its destination. ${advice}`);
  }
  return warnings;
}

function unknownArgument(pointer: string, names: string[]): string | null {
  const [first = ''] = pointerSegments(pointer);
  return names.length === 0 || names.includes(first) ? null : suggest(first, new Set(names));
}

function flowWarnings(policy: Policy): Issue[] {
  return (policy.document.flows ?? []).flatMap(({ from, to, tool }, index) => {
    const never = (why: string): Issue[] => [
      { path: ['flows', index], message: `The flow from ${from} to ${to} can never apply: ${why}.` },
    ];
    const target = policy.servers.get(to);
    if (!target) return never(`${to} is not in the policy`);
    if (from !== UPLOAD && !policy.servers.has(from) && !policy.departed.has(from)) {
      return never(`${from} is not in the policy`);
    }
    return tool && ![...target.tools.keys()].some(wildcard(tool)) ? never(`no allowed tool matches ${tool}`) : [];
  });
}

function ruleWarnings(policy: Policy, { id, when, then: outcome }: RuleEntry, known: Known): string[] {
  const covers = wildcard(when.tool ?? '*');
  const effects = listOf(when.effect);
  const servers = [...policy.servers].filter(
    ([slug, server]) => server.trust !== 'blocked' && (when.server ?? slug) === slug,
  );
  const tools = servers.flatMap(([slug, server]) =>
    [...server.tools]
      .filter(([name, tool]) => covers(name) && (effects.length === 0 || effects.includes(tool.effect)))
      .map(([name, tool]) => ({ ...tool, arguments: known.servers.get(slug)?.tools.get(name)?.arguments ?? [] })),
  );
  if (tools.length === 0) {
    const coversReads = effects.length === 0 || effects.includes('read') || effects.includes('fetch');
    const offersMore = servers.some(([slug, server]) => {
      const prompts = server.prompts ? (known.servers.get(slug)?.prompts ?? []) : [];
      return prompts.some(covers) || (server.resources && (when.tool ?? ':').includes(':'));
    });
    return coversReads && offersMore ? [] : [`The rule “${id}” can never match: no allowed tool fits it.`];
  }

  const warnings: string[] = [];
  const conditions = when.arguments ?? [];
  const impossible = conditions.find((a) => conditions.some((b) => contradicts(a, b)));
  if (impossible) warnings.push(`The rule “${id}” can never match a real value: none fits ${impossible.path}.`);
  if (outcome === 'allow' && !tools.some(({ approval }) => approval === 'required' || approval === 'when-exposed')) {
    warnings.push(`The rule “${id}” changes nothing: it can waive only “required” and “when-exposed” approvals.`);
  }
  for (const { path } of conditions) {
    const advice = tools.map((tool) => unknownArgument(path, tool.arguments));
    if (advice.every(Boolean)) warnings.push(`No tool under the rule “${id}” has an argument ${path}. ${advice[0]}`);
  }
  return warnings;
}

function contradicts(a: Condition, b: Condition): boolean {
  if (a === b || a.path !== b.path) return false;
  if (a.above !== undefined && b.below !== undefined) return a.above >= b.below;
  if (a.equals !== undefined && b.equals !== undefined) return a.equals !== b.equals;
  if (a.equals !== undefined && b.in) return !b.in.includes(a.equals);
  return a.present === false && b.present === true;
}
