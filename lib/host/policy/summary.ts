import { addTo } from '@/lib/platform/add-to';
import { allOf, anyOf, nameSomeOf, plural } from '@/lib/platform/words';
import { type Audience, audienceOf } from './classify/audience';
import type { Policy, ServerPolicy, ToolPolicy } from './compile';
import type { KnownServer } from './known';
import { APPROVALS, changesSomething, EFFECTS, type Effect } from './levels';
import { sameValue } from './same-value';

// What a draft changes, in a few sentences. Nothing that differs goes unmentioned: what has no words here is named by its key.

type Side = ServerPolicy | undefined;
type Named = [name: string, tool: ToolPolicy];

const EVERYONE = '';
const MOST_NAMED = 3;
const MOST_SENTENCES = 60;

const some = (names: string[]): string =>
  nameSomeOf(names.length > MOST_NAMED + 1 ? names.slice(0, MOST_NAMED) : names, names.length);
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function differingKeys(before: object = {}, after: object = {}): string[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...was.keys(), ...is.keys()])].filter((key) => !sameValue(was.get(key), is.get(key)));
}

/** Who is offered a tool. */
function usersOf(server: Side, name: string): string[] {
  const tool = server?.trust === 'blocked' ? undefined : server?.tools.get(name);
  if (!server || !tool) return [];
  const [outer, inner] = [server.groups, tool.groups];
  if (!outer || !inner) return outer ?? inner ?? [EVERYONE];
  const others = inner.filter((group) => !outer.includes(group));
  const both = others.length > 0 ? [`anyone in ${anyOf(outer)} who is also in ${anyOf(others)}`] : [];
  return [...inner.filter((group) => outer.includes(group)), ...both];
}

/** The tools that people are offered under `to` and were not under `from`, by who those people are. */
function gains(from: Side, to: Side): Map<string, Named[]> {
  const byPeople = new Map<string, Named[]>();
  for (const named of to?.tools ?? []) {
    const had = usersOf(from, named[0]);
    const people = had.includes(EVERYONE) ? [] : usersOf(to, named[0]).filter((each) => !had.includes(each));
    if (people.length === 0) continue;
    const everyone = had.length > 0 ? `everyone outside ${allOf(had)}` : 'everyone';
    addTo(byPeople, `${people.includes(EVERYONE) ? everyone : allOf(people)}\n${people.length}`, named);
  }
  return byPeople;
}

const NOUNS: Record<Effect, [one: string, many?: string]> = {
  read: ['read'],
  fetch: ['fetch', 'fetches'],
  write: ['write'],
  destructive: ['destructive tool'],
};

function offerSentences(from: Side, to: Side, verb: string, server: string): string[] {
  return [...gains(from, to)].map(([key, tools]) => {
    const [people = '', number] = key.split('\n');
    const counts = EFFECTS.flatMap((effect) => {
      const { length } = tools.filter(([, tool]) => tool.effect === effect);
      return length > 0 ? plural(length, ...NOUNS[effect]) : [];
    });
    return `${capitalised(people)} ${verb}${number === '1' ? 's' : ''} ${allOf(counts)} on ${server}.`;
  });
}

function alwaysAsks({ rules }: ServerPolicy, [name, { approval, approvers, effect }]: Named): boolean {
  const isWaived = rules.some(
    (rule) => rule.outcome === 'allow' && rule.coversTool(name) && (rule.effects?.includes(effect) ?? true),
  );
  return approvers.length > 0 || approval === 'every-time' || (approval === 'required' && !isWaived);
}

const CAN: Record<Audience, string> = {
  public: 'can post publicly',
  outsiders: 'can reach outsiders',
  web: 'can open any web address',
};

/** Of the tools that are newly offered or have stopped asking, those that reach outside or change something unasked. */
function riskSentences(before: Side, after: ServerPolicy, known: KnownServer | undefined, server: string): string[] {
  const gained = new Set([...gains(before, after).values()].flat().map(([name]) => name));
  const byRisk = new Map<string, string[]>();
  for (const named of after.trust === 'blocked' ? [] : after.tools) {
    const [name, { effect, destinations }] = named;
    const [asks, earlier] = [alwaysAsks(after, named), before?.tools.get(name)];
    if (!gained.has(name) && (asks || !before || !earlier || !alwaysAsks(before, [name, earlier]))) continue;
    const tool = { name, effect, arguments: known?.tools.get(name)?.arguments ?? [] };
    const audience = destinations === 'private' ? null : audienceOf(tool, after.kind);
    const can = audience ? CAN[audience.to] : !asks && changesSomething(effect) && 'can change something';
    if (can) addTo(byRisk, `${can} and ${asks ? 'will ask' : 'may run without asking'}`, name);
  }
  return [...byRisk].map(([risk, names]) => `${plural(names.length, 'tool')} on ${server} ${risk}: ${some(names)}.`);
}

function toolChanges(before: ServerPolicy, after: ServerPolicy, server: string): string[] {
  const byChange = new Map<string, string[]>();
  for (const [name, tool] of after.tools) {
    const earlier = before.tools.get(name);
    for (const key of earlier ? differingKeys(earlier, tool) : []) {
      const looser = APPROVALS.indexOf(tool.approval) < APPROVALS.indexOf(earlier?.approval ?? 'none');
      const words = new Map([
        ['effect', `will count as ${tool.effect}, not ${earlier?.effect}`],
        ['approval', `will ask ${looser ? 'less' : 'more'} often`],
        ['fingerprint', 'will be pinned to a new definition'],
      ]);
      addTo(byChange, words.get(key) ?? `will have a new setting for “${key}”`, name);
    }
  }
  return [...byChange].map(
    ([change, names]) => `${plural(names.length, 'tool')} on ${server} ${change}: ${some(names)}.`,
  );
}

const standing = ({ trust, data, accepts }: ServerPolicy): string =>
  trust === 'blocked' ? 'blocked' : `${trust}, returning ${data} data and cleared for ${accepts} data`;

function serverSentences(
  inForce: Policy,
  draft: Policy,
  slug: string,
  known: KnownServer | undefined,
  name: string,
): string[] {
  const [before, after] = [inForce.servers.get(slug), draft.servers.get(slug)];
  const losses = offerSentences(after, before, 'lose', name);
  if (!after) return [`${name} leaves the policy.`, ...losses];
  const was = before ? ` It was ${standing(before)}.` : '';
  const others = differingKeys(inForce.document.servers[slug], draft.document.servers[slug]).filter(
    (key) => !['trust', 'data', 'accepts', 'tools', 'groups', ...(before ? [] : ['kind'])].includes(key),
  );
  const regrouped = before && !sameValue(before.groups, after.groups);
  return [
    ...offerSentences(before, after, 'gain', name),
    ...riskSentences(before, after, known, name),
    ...losses,
    ...(before && standing(before) === standing(after) ? [] : [`${name} will be ${standing(after)}.${was}`]),
    ...(regrouped ? [`${name} will be for ${after.groups ? allOf(after.groups) : 'everyone'}.`] : []),
    ...(before ? toolChanges(before, after, name) : []),
    ...(others.length > 0 ? [`${name} has a new setting for ${allOf(others.map((key) => `“${key}”`))}.`] : []),
  ];
}

function ruleSentences({ document: before }: Policy, { document: after }: Policy): string[] {
  const [was = new Map(), is = new Map()] = [before, after].map(
    ({ rules = [] }) => new Map(rules.map((rule) => [rule.id, rule])),
  );
  const byChange = new Map<string, string[]>();
  for (const id of new Set([...was.keys(), ...is.keys()])) {
    if (sameValue(was.get(id), is.get(id))) continue;
    const change = was.has(id) ? (is.has(id) ? 'Changed' : 'Removed') : 'New';
    addTo(byChange, change, `“${id}” (${(is.get(id) ?? was.get(id)).then})`);
  }
  return [...byChange].map(([change, ids]) => `${change} ${ids.length > 1 ? 'rules' : 'rule'}: ${some(ids)}.`);
}

const SECTIONS = new Map([
  ['clients', 'what editors and agents may use'],
  ['flows', 'the flows between servers'],
  ['inside', 'what counts as inside'],
  ['models', 'who may use which model, with what data'],
  ['tests', 'the saved tests'],
]);

function sectionSentence({ clients: before }: Policy, { clients: after }: Policy, key: string): string {
  if (key === 'clients' && !before !== !after)
    return after ? 'Editors and agents will be able to call tools.' : 'Editors and agents will lose all tools.';
  return `There is a change to ${SECTIONS.get(key) ?? `the ${key}`}.`;
}

export function summarise(
  inForce: Policy,
  draft: Policy,
  known: Map<string, KnownServer>,
  names: Map<string, string>,
): string[] {
  const slugs = new Set([...draft.servers.keys(), ...inForce.servers.keys()]);
  const sections = differingKeys(inForce.document, draft.document)
    .filter((key) => !['servers', 'rules', '$schema'].includes(key))
    .map((key) => sectionSentence(inForce, draft, key));
  const servers = [...slugs].flatMap((slug) =>
    serverSentences(inForce, draft, slug, known.get(slug), names.get(slug) ?? slug),
  );
  const more = servers.length - MOST_SENTENCES;
  return [
    ...servers.slice(0, MOST_SENTENCES),
    ...(more > 0 ? [`And ${plural(more, 'more change')} to servers, which the YAML shows.`] : []),
    ...ruleSentences(inForce, draft),
    ...sections,
  ];
}
