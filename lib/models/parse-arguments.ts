import { isSchema } from './flatten-schema';
import { clip } from './text';

type ParsedArguments = { arguments: Record<string, unknown>; malformed?: string };

/** Whole numbers that parsing would change, by what each becomes. A long id that is rounded names another record. */
function roundedIn(text: string): Map<unknown, string> {
  const changed = (text.match(/-?\d{16,}/g) ?? []).filter((digits) => String(Number(digits)) !== digits);
  return new Map(changed.map((digits) => [Number(digits), digits]));
}

/** Nothing is guessed from broken JSON: `malformed` goes back to the model, which writes the call again. */
export function parseArguments(text: string): ParsedArguments {
  if (!text.trim()) return { arguments: {} };
  const malformed = (problem: string): ParsedArguments => ({
    arguments: {},
    malformed: `The arguments ${problem}: ${clip(text, 300)}\nCall the tool again with one complete JSON object.`,
  });
  try {
    const rounded = roundedIn(text);
    let changed: string | undefined;
    const value: unknown = JSON.parse(text, (_, item: unknown) => {
      if (typeof item === 'number' && Math.abs(item) > Number.MAX_SAFE_INTEGER)
        changed ??= Number.isFinite(item) ? rounded.get(item) : 'an infinite value';
      return item;
    });
    if (changed) return malformed(`hold ${changed}, which cannot be sent exactly as a number (give it as text)`);
    if (value === null) return { arguments: {} };
    return isSchema(value) ? { arguments: value } : malformed('were not a JSON object');
  } catch {
    return malformed('were not valid JSON');
  }
}
