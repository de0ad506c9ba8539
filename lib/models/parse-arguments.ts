import { clip } from '@/lib/platform/clip';
import { isRecord, parseJson } from '@/lib/platform/json';

type ParsedArguments = { arguments: Record<string, unknown>; malformed?: string };

/** Nothing is guessed from broken JSON: `malformed` goes back to the model, which writes the call again. */
export function parseArguments(text: string): ParsedArguments {
  if (!text.trim()) return { arguments: {} };
  const malformed = (problem: string): ParsedArguments => ({
    arguments: {},
    malformed: `The arguments ${problem}: ${clip(text, 300)}\nCall the tool again with one complete JSON object.`,
  });
  try {
    const value = parseJson(text);
    if (value === null) return { arguments: {} };
    return isRecord(value) ? { arguments: value } : malformed('were not a JSON object');
  } catch {
    return malformed('were not valid JSON');
  }
}
