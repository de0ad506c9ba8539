import { distance } from 'fastest-levenshtein';

export type Place = (string | number)[];

/** A mistake in a policy, or a warning about one. `line` is set when the policy came as text. */
export type Issue = { path: Place; message: string; line?: number };

export function placeName(path: Place): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${key}`)).join('');
}

export function issueText({ path, message, line }: Issue): string {
  const place = [line && `line ${line}`, placeName(path)].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}

const FEW = 12;

/** A sentence that offers the nearest valid name, or lists the choices when none is near. */
export function suggest(given: string, choices: Iterable<string>): string {
  const typed = given.slice(0, 200).toLowerCase();
  const ranked = [...choices]
    .map((choice) => ({ choice, gap: distance(typed, choice.toLowerCase()) }))
    .sort((a, b) => a.gap - b.gap);
  const [nearest] = ranked;
  if (!nearest) return 'There are none yet.';
  if (nearest.gap <= Math.max(2, typed.length / 3) || ranked.length > FEW) return `Did you mean “${nearest.choice}”?`;
  return `Choose from: ${ranked.map(({ choice }) => choice).join(', ')}.`;
}
