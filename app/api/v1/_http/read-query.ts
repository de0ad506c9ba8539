import { invalidField } from '@/lib/platform/errors';
import type { Route } from './route';

/** An empty parameter counts as left out. A misspelt or repeated one is refused: ignored, it would widen the answer. */
export function readQuery({ searchParams }: URL, { query }: Pick<Route, 'query'>): Record<string, string> {
  const known = Object.keys(query?.shape ?? {});
  const given: Record<string, string> = {};
  for (const [name, value] of searchParams) {
    if (!known.includes(name))
      throw invalidField(name, `There is no such parameter. This route takes ${known.join(', ') || 'none'}.`);
    if (value.trim() === '') continue;
    if (name in given) throw invalidField(name, 'Give this parameter once.');
    given[name] = value;
  }
  return given;
}
