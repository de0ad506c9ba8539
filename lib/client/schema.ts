import { createContext, Script } from 'node:vm';
import { dereference, type OutputUnit, type Schema, type SchemaDraft, validate } from '@cfworker/json-schema';
import { limits } from '@/lib/platform/limits';

type Prepared = { schema: Schema; draft: SchemaDraft; lookup: Record<string, Schema | boolean>; cost: number };

const DIALECTS: Record<string, SchemaDraft> = {
  'draft/2020-12/schema': '2020-12',
  'draft/2019-09/schema': '2019-09',
  'draft-07/schema': '7',
  'draft-06/schema': '7',
  'draft-04/schema': '4',
};
const MAX_PROBLEMS = 10;
const WRAPPERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false']);

/** Without these keywords, a check compares each part of the schema with each part of the value at most once. */
const OPEN_ENDED = /"(\$ref|\$\w+Ref|pattern|patternProperties|format|uniqueItems)"/;
/** A deadline starts a thread, so work that is plainly small goes without: the schema's length times the value's. */
const PLAINLY_SMALL = 250_000;

// Keyed by the schema object, never by `$id`, so one server's schema cannot stand in for another's.
const preparedSchemas = new WeakMap<object, Prepared>();
const deadline = { script: new Script('work()'), context: createContext({ work: null }) };

function problemsOf({ schema, draft, lookup, cost }: Prepared, value: unknown): string[] {
  const check = (): OutputUnit[] => validate(value, schema, draft, lookup, false).errors;
  return describe(cost * JSON.stringify(value).length <= PLAINLY_SMALL ? check() : withinDeadline(check));
}

/** What is wrong with a value, as sentences. Empty if it fits. A schema that cannot be used fits nothing. */
export function checkAgainstSchema(schema: object, value: unknown): string[] {
  try {
    return problemsOf(prepare(schema, build), value);
  } catch (error) {
    return [`It could not be checked against the schema: ${(error as Error).message}`];
  }
}

/** The same for a tool's output. The tool has run, so what takes too long to check passes, and so does any `format`. */
export function checkOutput(schema: object, value: unknown): string[] {
  try {
    return problemsOf(prepare(schema, buildWithoutFormats), value);
  } catch {
    return [];
  }
}

/** Why a schema cannot be used, or null if it can. */
export function schemaProblem(schema: object): string | null {
  try {
    build(schema);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

function prepare(schema: object, make: typeof build): Prepared {
  const prepared = preparedSchemas.get(schema) ?? make(schema);
  preparedSchemas.set(schema, prepared);
  return prepared;
}

function build(original: object): Prepared {
  const { schemaDepth, schemaBytes } = limits();
  if (isDeeperThan(original, schemaDepth)) throw new Error(`it is nested deeper than the limit of ${schemaDepth}.`);
  const text = JSON.stringify(original);
  if (Buffer.byteLength(text) > schemaBytes) {
    throw new Error(`it is larger than the limit of ${schemaBytes / 1024} KiB.`);
  }
  const schema: Schema = JSON.parse(text);
  const dialect = String(schema.$schema ?? 'draft/2020-12/schema').replace(/^https?:\/\/json-schema\.org\/|#$/g, '');
  const draft = Object.hasOwn(DIALECTS, dialect) ? DIALECTS[dialect] : undefined;
  if (!draft) throw new Error('it is written in a dialect of JSON Schema that is not supported.');

  const lookup = withinDeadline(() => dereference(schema));
  for (const part of Object.values(lookup)) {
    if (typeof part === 'boolean') continue;
    if (part.__absolute_ref__ && !(part.__absolute_ref__ in lookup)) {
      throw new Error('it has a $ref to something outside itself, and those are never fetched.');
    }
    // Servers in other languages send patterns that JavaScript cannot read. The server still enforces them.
    if (typeof part.pattern === 'string' && !compiles(part.pattern)) part.pattern = undefined;
  }
  return { schema, draft, lookup, cost: OPEN_ENDED.test(text) ? Infinity : text.length };
}

function buildWithoutFormats(schema: object): Prepared {
  const prepared = build(schema);
  for (const part of Object.values(prepared.lookup)) {
    if (typeof part === 'object' && typeof part.format === 'string') part.format = undefined;
  }
  return prepared;
}

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/** The timeout of `node:vm` runs on the wall clock, so work that was only starved of CPU gets another go. */
function withinDeadline<T>(work: () => T): T {
  const { schemaCpuMs } = limits();
  const start = process.cpuUsage();
  deadline.context.work = work;
  try {
    for (;;) {
      try {
        return deadline.script.runInContext(deadline.context, { timeout: schemaCpuMs });
      } catch (error) {
        if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        const { user, system } = process.cpuUsage(start);
        if ((user + system) / 1000 >= schemaCpuMs * 0.9) {
          throw new Error(`it takes longer than the limit of ${schemaCpuMs} ms.`);
        }
      }
    }
  } finally {
    deadline.context.work = null;
  }
}

function describe(errors: OutputUnit[]): string[] {
  const causes = errors.filter((error) => !WRAPPERS.has(error.keyword));
  const sentences = (causes.length > 0 ? causes : errors).map(({ instanceLocation, error }) => {
    const place = decodeURI(instanceLocation.slice(1));
    return `${place && `${place}: `}${error}`.slice(0, 500);
  });
  return [...new Set(sentences)].slice(0, MAX_PROBLEMS);
}
