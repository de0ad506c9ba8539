import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectPortableSchema } from '@/e2e/models/portable-schema';
import { simplifySchema } from './simplify-schema';

test('references are inlined, and a constraint that is left out is told in words', () => {
  const schema = simplifySchema({
    $defs: { 'a/b': { type: 'number', exclusiveMinimum: 0, maximum: 2 ** 53 - 1, description: 'In pence.' } },
    allOf: [{ properties: { amount: { $ref: '#/$defs/a~1b' } }, required: ['amount', 'absent'] }],
    properties: { note: { anyOf: [{ type: 'string' }, { type: 'null' }] }, level: { enum: [1, 2] } },
  });
  expect(schema).toEqual({
    type: 'object',
    properties: {
      amount: { type: 'number', description: 'In pence. (exclusiveMinimum: 0)' },
      note: { type: 'string' },
      level: { type: 'number', description: '(one of [1,2])' },
    },
    required: ['amount'],
  });
});

test('a map’s values and a required null are told in words, and an untyped argument may be a list', () => {
  const schema = simplifySchema({
    required: ['owner'],
    properties: {
      owner: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      stock: { type: 'object', additionalProperties: { type: 'integer' } },
      value: {},
    },
  });
  expectPortableSchema(schema);
  const { owner, stock, value } = schema.properties;
  expect(owner).toEqual({ type: 'string', description: '(may be null)' });
  expect(stock.description).toBe('(any keys, each with a value of {"type":"integer"})');
  expect(value.anyOf.map(({ type }) => type)).toContain('array');
});

test('a choice at the root becomes one object that requires only what every choice does', () => {
  const choice = (kind, key) => ({
    properties: { kind: { const: kind }, [key]: { type: 'string' } },
    required: ['kind', key],
  });
  expect(simplifySchema({ oneOf: [choice('mail', 'to'), choice('chat', 'room')] })).toEqual({
    type: 'object',
    description: 'Give one of these sets of arguments: kind, to | kind, room.',
    properties: { kind: { type: 'string', enum: ['mail', 'chat'] }, to: { type: 'string' }, room: { type: 'string' } },
    required: ['kind'],
  });
});

test('a schema that refers to itself, or doubles at each level, stays small and keeps its arguments', () => {
  const $defs = { l40: { type: 'string' } };
  for (let level = 0; level < 40; level += 1) {
    const next = { $ref: `#/$defs/l${level + 1}` };
    $defs[`l${level}`] = { properties: { a: next, b: next, c: next, d: next }, allOf: [next, next] };
  }
  const schema = simplifySchema({
    $defs,
    properties: { tree: { $ref: '#/$defs/l0' }, self: { $ref: '#' }, last: { type: 'boolean' } },
  });
  expectPortableSchema(schema);
  expect(schema.properties.last).toEqual({ type: 'boolean' });
  expect(JSON.stringify(schema).length).toBeLessThan(150_000);
});

test('whatever a server sends comes out in the subset that all providers take', () => {
  const { schema } = fc.letrec((tie) => {
    const child = fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 1 }), tie('schema'));
    const children = fc.array(child, { maxLength: 3 });
    const keywords = {
      type: fc.constantFrom('object', 'array', 'string', 'null', 'date', ['array', 'null'], ['integer', 'object'], 7),
      $ref: fc.constantFrom('#', '#/properties/a', '#/%zz', 'other.json'),
      properties: fc.dictionary(fc.constantFrom('a', 'b', '__proto__'), child),
      required: fc.constantFrom(['a'], ['a', 'a', 'z'], true),
      enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 3 }),
      items: fc.oneof(child, children),
      oneOf: children,
      allOf: children,
      description: fc.jsonValue({ maxDepth: 0 }),
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  fc.assert(
    fc.property(schema, (any) => expectPortableSchema(simplifySchema(any))),
    { numRuns: 60 },
  );
});

test.each([
  [{ type: 'object', additionalProperties: true }, { additionalProperties: true }],
  [{ type: 'object', patternProperties: { '^x-': {} } }, { additionalProperties: true }],
  [{ type: 'object' }, {}],
  [{ type: 'object', properties: {} }, {}],
  [{ type: 'object', additionalProperties: false }, { properties: {} }],
  [
    { properties: { id: { type: 'string' } }, additionalProperties: {} },
    { properties: { id: { type: 'string' } }, additionalProperties: true },
  ],
])('an object that takes any keys is not shown as one that takes none: %j', (fields, shown) => {
  expect(simplifySchema({ properties: { fields } }).properties.fields).toEqual({ type: 'object', ...shown });
});

test('a long description is shown whole, but references cannot multiply it without end', () => {
  const description = `${'A rule. '.repeat(2_000)}The last rule.`;
  const properties = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`p${n}`, { $ref: '#/$defs/query' }]));
  const schema = simplifySchema({ $defs: { query: { type: 'string', description } }, properties });
  expect(schema.properties.p0.description).toBe(description);
  expect(JSON.stringify(schema).length).toBeLessThan(700_000);
});

const names = Array.from({ length: 1_000 }, (_, n) => `a_name_of_some_length_${n}`);

test.each([
  ['options', { type: 'string', enum: names }],
  ['properties', { type: 'object', properties: Object.fromEntries(names.map((name) => [name, {}])) }],
])('references cannot multiply a long list of %s without end, and each argument keeps its type', (_, long) => {
  const properties = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`p${n}`, { $ref: '#/$defs/long' }]));
  const schema = simplifySchema({ $defs: { long }, properties });
  expect(JSON.stringify(schema).length).toBeLessThan(6_000_000);
  expect(schema.properties.p0).toMatchObject(long);
  expect(schema.properties.p499).toEqual({ type: long.type });
});

test.each(['Größe', 'Gr%C3%B6%C3%9Fe'])('a reference to a name outside ASCII is followed: %s', (name) => {
  const schema = simplifySchema({
    $defs: { Größe: { type: 'integer' } },
    properties: { size: { $ref: `#/$defs/${name}` } },
  });
  expect(schema.properties.size).toEqual({ type: 'integer' });
});

test('a property that two parts of an allOf describe keeps what each says', () => {
  const { properties } = simplifySchema({
    allOf: [
      { type: 'object', properties: { title: { type: 'string', description: 'Shown in lists.' } } },
      { properties: { title: { maxLength: 80 }, count: { type: 'integer' } } },
    ],
  });
  expect(properties).toEqual({
    title: { type: 'string', description: 'Shown in lists. (maxLength: 80)' },
    count: { type: 'integer' },
  });
});

test('a property that narrows its base’s choices stays narrow, and one that may be null still says so', () => {
  const note = { anyOf: [{ type: 'string' }, { type: 'null' }] };
  const { properties } = simplifySchema({
    allOf: [{ properties: { kind: { oneOf: [{ const: 'cat' }, { const: 'dog' }] }, note } }],
    properties: { kind: { const: 'cat' }, note },
    required: ['note'],
  });
  expect(properties).toEqual({
    kind: { type: 'string', enum: ['cat'] },
    note: { type: 'string', description: '(may be null)' },
  });
});
