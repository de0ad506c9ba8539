import { clip, wellFormed } from '@/lib/platform/clip';
import { isExactNumber } from '@/lib/platform/exact-number';
import { isRecord, stringifyJson } from '@/lib/platform/json';
import { flatten, listOf, merge, propertiesOf, type Schema, type Walk } from './flatten-schema';

const deepest = 8;
const mostSteps = 1_000;
/** As many as a schema can hold, so only one whose parts are repeated can use them up. */
const mostCharacters = 512 * 1_024;
const longestNotes = 1_024;
const types = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
const anyItem = ['string', 'number', 'boolean', 'object'].map((type) => ({ type }));
const anyValue = { anyOf: [...anyItem, { type: 'array', items: { anyOf: anyItem } }] };

/** Some provider refuses each of these, so the model reads them in the description instead. */
const spokenKeywords = [
  'format',
  'pattern',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'uniqueItems',
  'default',
];

/**
 * Rewrites a tool's input schema in the subset that every provider accepts, as one refused schema fails
 * the whole request. It is only what the model is shown: the gate validates against the original.
 */
export function simplifySchema(original: unknown): Schema {
  const walk: Walk = {
    root: isRecord(original) ? original : {},
    steps: mostSteps,
    characters: { left: mostCharacters },
  };
  const root = flatten(original, walk);
  const choices = choicesOf(root).map((choice) => flatten(choice, walk));
  const simple = objectOf(choices.length ? mergeChoices(root, choices) : root, walk, 0);
  const sets = choices.map((choice) => listOf(choice.required).join(', ')).filter(Boolean);
  return sets.length > 1 ? described(simple, [`Give one of these sets of arguments: ${sets.join(' | ')}.`]) : simple;
}

const choicesOf = (schema: Schema): unknown[] => [...listOf(schema.anyOf), ...listOf(schema.oneOf)].slice(0, 50);

/** The root must be one object: it gets every choice's properties, and requires what all of them require. */
function mergeChoices(root: Schema, choices: Schema[]): Schema {
  const variants = new Map<string, Map<string, unknown>>();
  for (const [key, property] of choices.flatMap((choice) => Object.entries(propertiesOf(choice)))) {
    variants.set(key, (variants.get(key) ?? new Map()).set(JSON.stringify(property), property));
  }
  const properties = Object.fromEntries([...variants].map(([key, forms]) => [key, { anyOf: [...forms.values()] }]));
  const required = listOf(choices[0]?.required).filter((key) =>
    choices.every((choice) => listOf(choice.required).includes(key)),
  );
  return merge({ properties, required }, root);
}

function simplify(value: unknown, walk: Walk, depth: number): Schema {
  const schema = flatten(value, walk);
  const { anyOf: _anyOf, oneOf: _oneOf, description, title, ...shared } = schema;
  const wording = wordingOf(description ?? title, walk);
  if (walk.characters.left < 0) {
    const bareTypes = typesOf(schema, []).map((type) => typed(type, schema, walk, deepest));
    return described(oneOrAny(bareTypes), wording);
  }

  const choices = choicesOf(schema);
  if (choices.length && depth < deepest) {
    const forms = choices
      .map((choice) => merge(shared, flatten(choice, walk)))
      .filter((choice) => choice.type !== 'null');
    return described(oneOrAny(forms.map((form) => simplify(form, walk, depth + 1))), wording);
  }

  const values = 'const' in schema ? [schema.const] : listOf(schema.enum).filter((option) => option !== null);
  const isStringEnum = values.length > 0 && values.every((option) => typeof option === 'string' && option !== '');
  const notes = spokenKeywords
    .filter((key) => key in schema && !isAnyInteger(schema[key]))
    .map((key) => `${key}: ${stringifyJson(schema[key])}`);
  walk.characters.left -= notes.join('').length + (values.length > 0 ? stringifyJson(values).length : 0);
  if (values.length && !isStringEnum) notes.unshift(`one of ${stringifyJson(values)}`);
  if (listOf(schema.type).includes('null')) notes.push('may be null');
  if (isRecord(schema.additionalProperties) && depth < deepest && walk.steps > 0) {
    const each = simplify(schema.additionalProperties, walk, depth + 1);
    if (each !== anyValue) notes.push(`any keys, each with a value of ${JSON.stringify(each)}`);
  }
  const forms = isStringEnum
    ? [{ type: 'string', enum: [...new Set(values)] }]
    : typesOf(schema, values).map((type) => typed(type, schema, walk, depth));
  return described(oneOrAny(forms), notes.length ? [...wording, `(${clip(notes.join('; '), longestNotes)})`] : wording);
}

/** Zod gives every integer these bounds, which tell a model nothing. */
const isAnyInteger = (bound: unknown): boolean =>
  typeof bound === 'number' && Math.abs(bound) === Number.MAX_SAFE_INTEGER;

function wordingOf(text: unknown, { characters }: Walk): string[] {
  if (typeof text !== 'string') return [];
  characters.left -= text.length;
  return [characters.left < 0 ? clip(text, 200) : text];
}

function typesOf(schema: Schema, values: unknown[]): string[] {
  const implied = [
    schema.properties && 'object',
    (schema.items || schema.prefixItems) && 'array',
    ...values.map((value) => (isExactNumber(value) ? 'number' : typeof value)),
  ];
  const named = schema.type ? [schema.type].flat() : implied;
  return types.filter((type) => named.includes(type));
}

function typed(type: string, schema: Schema, walk: Walk, depth: number): Schema {
  if (type === 'object') return depth < deepest ? objectOf(schema, walk, depth) : { type };
  if (type !== 'array') return { type };
  const tuple = [...listOf(schema.prefixItems), ...listOf(schema.items)];
  return {
    type,
    items: depth < deepest ? simplify(tuple.length ? { anyOf: tuple } : schema.items, walk, depth + 1) : anyValue,
  };
}

function objectOf(schema: Schema, walk: Walk, depth: number): Schema {
  // Once the steps are spent, what is nested stays open. The tool's own arguments are always listed.
  const entries = depth > 0 && walk.steps <= 0 ? [] : Object.entries(propertiesOf(schema));
  for (const [key] of entries) walk.characters.left -= key.length;
  const share = Math.max(Math.floor(walk.steps / entries.length), 4);
  const properties = Object.fromEntries(
    entries
      .filter(([, property]) => property !== false)
      .map(([key, property]) => [key, simplify(property, depth === 0 ? { ...walk, steps: share } : walk, depth + 1)]),
  );
  const required = [...new Set(listOf(schema.required))].filter(
    (key) => typeof key === 'string' && Object.hasOwn(properties, key),
  );
  // An optional argument is left out instead of being null. For a required one, the model would invent a value.
  for (const [key, property] of entries.filter(([key]) => required.includes(key))) {
    const nullable = isRecord(property) && choicesOf(property).some((form) => isRecord(form) && form.type === 'null');
    if (nullable) properties[key] = described(properties[key] as Schema, ['(may be null)']);
  }
  // A server that holds a model to the schema, as llama.cpp does, allows no key beside the `properties` that it is given.
  const listed = depth === 0 || entries.length > 0 || schema.additionalProperties === false;
  return {
    type: 'object',
    ...(listed && { properties }),
    ...(required.length > 0 && { required }),
    ...(takesOtherKeys(schema) && { additionalProperties: true }),
  };
}

const takesOtherKeys = ({ additionalProperties, unevaluatedProperties, patternProperties }: Schema): boolean =>
  Boolean(additionalProperties || unevaluatedProperties || patternProperties);

function oneOrAny(forms: Schema[]): Schema {
  if (forms.length > 1 && forms.every((form) => form.enum && !form.description)) {
    return { type: 'string', enum: [...new Set(forms.flatMap((form) => form.enum))] };
  }
  return forms.length > 1 ? { anyOf: forms } : (forms[0] ?? anyValue);
}

function described(schema: Schema, sentences: unknown[]): Schema {
  const description = wellFormed([...sentences, schema.description].filter(Boolean).join(' '));
  return description ? { ...schema, description } : schema;
}
