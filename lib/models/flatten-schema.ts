import querystring from 'node:querystring';
import { isRecord } from '@/lib/platform/json';

export type Schema = Record<string, unknown>;

/**
 * References can repeat and nest, so a small schema can stand for a huge one. Each argument has its share of `steps`,
 * and all of them draw on the same `characters`.
 */
export type Walk = { root: Schema; steps: number; characters: { left: number } };

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const propertiesOf = (schema: Schema): Schema => (isRecord(schema.properties) ? schema.properties : {});

const deepestChain = 16;

/** Folds `$ref` and `allOf` into one schema. Its properties are not folded. */
export function flatten(value: unknown, walk: Walk, chain = 0): Schema {
  if (!isRecord(value) || walk.steps-- <= 0 || chain > deepestChain) return {};
  const { $ref, allOf, ...own } = value;
  const bases = [...(typeof $ref === 'string' ? [resolve($ref, walk.root)] : []), ...listOf(allOf)];
  return bases.reduce<Schema>((merged, base) => both(flatten(base, walk, chain + 1), merged), own);
}

const isPlain = (value: unknown): value is Schema =>
  isRecord(value) && !['$ref', 'allOf', 'anyOf', 'oneOf'].some((keyword) => keyword in value);

/** A property that both describe plainly keeps what each says of it. Otherwise `over` has the narrower form. */
function both(base: Schema, over: Schema): Schema {
  const first = new Map(Object.entries(propertiesOf(base)));
  const shared = Object.entries(propertiesOf(over)).flatMap(([key, property]) => {
    const earlier = first.get(key);
    return isPlain(earlier) && isPlain(property) ? [[key, merge(earlier, property)]] : [];
  });
  return merge(merge(base, over), shared.length > 0 ? { properties: Object.fromEntries(shared) } : {});
}

export function merge(base: Schema, over: Schema): Schema {
  const merged = { ...base, ...over };
  if (base.properties && over.properties) merged.properties = { ...propertiesOf(base), ...propertiesOf(over) };
  if (base.required && over.required) merged.required = [...listOf(base.required), ...listOf(over.required)];
  return merged;
}

/** Follows a pointer within the schema. Any other reference is left open, never fetched. */
function resolve(reference: string, root: Schema): unknown {
  if (reference !== '#' && !reference.startsWith('#/')) return undefined;
  return reference
    .split('/')
    .slice(1)
    .map((key) => querystring.unescape(key).replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<unknown>(
      (node, key) => (typeof node === 'object' && node !== null ? (node as Schema)[key] : undefined),
      root,
    );
}
