import type { Issue, Place } from './issues';

type Names<Entry = unknown> = Record<string, Entry> | null;

/** A valid policy as it was written, before the schema made its own copy. */
type Written = {
  servers?: Names<{ tools?: Names } | null>;
  models?: Names;
  tests?: { call: { arguments?: Names } }[] | null;
};

/** Slugs are read without regard to case, so `Web` would silently replace `web`. */
function repeatedServers(value: Written): Issue[] {
  const keys = Object.keys(value.servers ?? {});
  const slugs = keys.map((key) => key.trim().toLowerCase());
  return keys
    .filter((_, index) => slugs.indexOf(slugs[index] ?? '') < index)
    .map((key) => ({ path: ['servers', key], message: 'This server is already listed above. Keep one of the two.' }));
}

/** zod leaves `__proto__` out of what it reads, with no error. */
function reservedNames({ servers, models, tests }: Written): Issue[] {
  const check = (names: Names | undefined, ...path: Place): Issue[] =>
    Object.hasOwn(names ?? {}, '__proto__')
      ? [{ path: [...path, '__proto__'], message: 'This name is reserved, so a policy cannot list it. Remove it.' }]
      : [];
  return [
    ...check(servers, 'servers'),
    ...Object.entries(servers ?? {}).flatMap(([slug, entry]) => check(entry?.tools, 'servers', slug, 'tools')),
    ...check(models, 'models'),
    ...(tests ?? []).flatMap(({ call }, index) => check(call.arguments, 'tests', index, 'call', 'arguments')),
  ];
}

/** The entries that reading the policy would drop without a word. */
export const lostNames = (value: Written): Issue[] => [...repeatedServers(value), ...reservedNames(value)];
