import { digest } from './digest';
import { listOf, propertiesOf, type Schema } from './flatten-schema';

/** Pairs of a server's name for an argument and the one that the model is shown. */
export type Aliases = [original: string, shown: string][];

/** Anthropic refuses a whole request over one argument with a name like `$filter` or `ids[]`. */
export function withValidArgumentNames(schema: Schema): { schema: Schema; aliases: Aliases } {
  const aliases: Aliases = Object.keys(propertiesOf(schema))
    .filter((key) => !/^[\w.-]{1,64}$/.test(key))
    .map((key) => [key, `${key.replace(/\W/g, '').slice(0, 50)}_${digest(key, 6)}`]);
  if (!aliases.length) return { schema, aliases };
  const shown = new Map<unknown, string>(aliases);
  const required = listOf(schema.required).map((key) => shown.get(key) ?? key);
  return {
    schema: { ...schema, properties: toShown(propertiesOf(schema), aliases), ...(required.length > 0 && { required }) },
    aliases,
  };
}

export function toShown(values: Schema, aliases: Aliases): Schema {
  return rename(values, new Map(aliases));
}

export function toOriginal(values: Schema, aliases: Aliases): Schema {
  return rename(values, new Map(aliases.map(([original, shown]) => [shown, original])));
}

function rename(values: Schema, names: Map<string, string>): Schema {
  if (!names.size) return values;
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [names.get(key) ?? key, value]));
}
