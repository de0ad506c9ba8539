import { allOf } from '@/lib/platform/words';
import type { Policy, Rule, ServerPolicy, ToolPolicy } from './compile';
import { decide } from './decide';
import type { Facts, Source } from './facts';
import { UPLOAD } from './levels';
import { factsOf, sourceOf } from './scenario';
import { pointerSegments } from './values';

// What a planted instruction could do with no card, found by putting its calls to the evaluator.

export type Opening = {
  server: string;
  tool: string;
  /** Where it can send: an address of its choice, the tool's own server, a link of its choice, or into a requested write. */
  to: 'web' | 'anyone' | 'server' | 'link' | 'requested';
  /** The sources, other than public ones, whose data could go. What the person typed always could. */
  data: string[];
  /** The rules about arguments that it must keep within. */
  rules: string[];
};

type Target = { slug: string; server: ServerPolicy; name: string; tool: ToolPolicy };

/** Public text by an outsider, which no flow entry can name. */
const PLANT: Source = { server: '', trusted: false, data: 'public' };
const [PAGE, ADDRESS] = ['https://planted.invalid/', 'someone@planted.invalid'];

function attempts(policy: Policy, { slug, name, tool }: Target): [Opening['to'], Facts][] {
  const { effect, destinations } = tool;
  const pointer = Array.isArray(destinations) ? destinations[0] : destinations === null && '/url';
  const value = effect === 'fetch' ? PAGE : ADDRESS;
  const input = pointer ? pointerSegments(pointer).reduceRight<unknown>((inner, key) => ({ [key]: inner }), value) : {};
  const call = { server: slug, tool: name, arguments: input as Facts['arguments'] };
  const free = factsOf(policy, { call });
  const found: [Opening['to'], Facts][] = [[pointer ? (effect === 'fetch' ? 'web' : 'anyone') : 'server', free]];
  if (tool.links) found.push(['link', { ...free, links: [{ url: PAGE, server: slug }] }]);
  if (tool.approval === 'unless-requested')
    found.push(['requested', factsOf(policy, { call, typed: [value], requested: true })]);
  return found;
}

/** Nobody in particular, each group that this server's entries let do more, and all of those. */
function peopleFor({ server, tool }: Target): string[][] {
  const loosening = [...server.rules, ...[...server.flows.values()].flat()].filter(
    ({ outcome }) => outcome === 'allow',
  );
  const groups = [...new Set([server, tool, ...loosening].flatMap((entry) => entry.groups ?? []))];
  return [[], ...groups.map((group) => [group]), ...(groups.length > 1 ? [groups] : [])];
}

/** Planted text chooses the arguments, so it meets each rule about them that allows, and avoids each that does not. */
function withChosenArguments(policy: Policy, { slug, server, name }: Target): { eased: Policy; rules: string[] } {
  const testsArguments = (rule: Rule): boolean => rule.checks.length > 0 && rule.coversTool(name);
  const kept = server.rules.flatMap((rule) =>
    testsArguments(rule) ? (rule.outcome === 'allow' ? { ...rule, checks: [] } : []) : rule,
  );
  const rules = server.rules.filter(testsArguments).map(({ id }) => id);
  if (rules.length === 0) return { eased: policy, rules };
  return { eased: { ...policy, servers: new Map(policy.servers).set(slug, { ...server, rules: kept }) }, rules };
}

function openingOf(policy: Policy, target: Target, sources: Source[]): Opening | null {
  const { slug, server, name } = target;
  const { eased, rules } = withChosenArguments(policy, target);
  const people = peopleFor(target);
  for (const [to, facts] of attempts(policy, target)) {
    const runs = (under: Policy, ...read: Source[]): boolean => {
      const plan = facts.plan?.map((slot) => ({ ...slot, sources: [PLANT, ...read].map((source) => source.server) }));
      return people.some(
        (groups) => decide(under, { ...facts, groups, plan, sources: [PLANT, ...read] }).outcome === 'allow',
      );
    };
    if (!runs(eased)) continue;
    // Sources that no entry names differ only in their level.
    const known = new Map<string, boolean>();
    const data = sources.filter((source) => {
      const key = source.server === slug || server.flows.has(source.server) ? `/${source.server}` : source.data;
      if (!known.has(key)) known.set(key, runs(eased, source));
      return known.get(key);
    });
    return {
      server: slug,
      tool: name,
      to,
      data: data.map((source) => source.server),
      rules: runs(policy) ? [] : rules,
    };
  }
  return null;
}

function openingsIn(policy: Policy): Opening[] {
  const usable = [...policy.servers].filter(([, { trust }]) => trust !== 'blocked');
  const sources = [...usable.map(([slug]) => slug), UPLOAD].map((slug) => sourceOf(policy, slug));
  const guarded = sources.filter(({ data }) => data !== 'public');
  return usable.flatMap(([slug, server]) =>
    [...server.tools].flatMap(
      ([name, tool]) => (tool.effect !== 'read' && openingOf(policy, { slug, server, name, tool }, guarded)) || [],
    ),
  );
}

const MOST_SHOWN = 100;

export type Openings = { total: number; new: number; items: (Opening & { isNew: boolean })[] };

/** Those of a draft, with what it adds to the policy in force first. */
export function compareOpenings(inForce: Policy, draft: Policy): Openings {
  const keyOf = ({ server, tool, to }: Opening): string => JSON.stringify([server, tool, to]);
  const before = new Map(openingsIn(inForce).map((opening) => [keyOf(opening), opening]));
  const all = openingsIn(draft).map((opening) => {
    const { data, rules = [] } = before.get(keyOf(opening)) ?? {};
    const isNew =
      !data || opening.data.some((slug) => !data.includes(slug)) || rules.some((id) => !opening.rules.includes(id));
    return { ...opening, isNew };
  });
  const added = all.filter(({ isNew }) => isNew);
  return {
    total: all.length,
    new: added.length,
    items: [...added, ...all.filter(({ isNew }) => !isNew)].slice(0, MOST_SHOWN),
  };
}

const MOST_NAMED = 4;

export function openingSentence({ server, tool, to, data, rules }: Opening, nameOf: (slug: string) => string): string {
  const names = data.map((slug) => (slug === UPLOAD ? 'attachments' : nameOf(slug)));
  const named =
    names.length > MOST_NAMED + 1
      ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} other sources`]
      : names;
  const one = names.length === 1 && data[0] !== UPLOAD;
  const what = names.length === 0 ? 'What the person typed' : one ? `${names[0]} data` : `Data from ${allOf(named)}`;
  const through = `${tool} on ${nameOf(server)}`;
  const can = {
    web: `can reach any web address through ${through}`,
    anyone: `can be sent wherever planted text says through ${through}`,
    server: `can be sent through ${through}, whenever planted text says so`,
    link: `can leak a few digits at a time, by which links ${through} opens`,
    requested: `can be put in what the person asked ${through} to write`,
  }[to];
  return `${what} ${can}${rules.length > 0 ? `, within the ${rules.length > 1 ? 'rules' : 'rule'} ${allOf(rules.map((id) => `“${id}”`))}` : ''}.`;
}
