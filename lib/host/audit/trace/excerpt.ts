/** A value where it stands in an earlier result. */
export type Excerpt = { before: string; found: string; after: string };

const CONTEXT = 280;

export function excerptOf(result: unknown, value: string): Excerpt | null {
  for (const text of textsOf(result)) {
    const exact = text.indexOf(value);
    const start = exact >= 0 ? exact : text.toLowerCase().indexOf(value.toLowerCase());
    if (start < 0) continue;
    const end = start + value.length;
    return {
      before: (start > CONTEXT ? '…' : '') + text.slice(Math.max(0, start - CONTEXT), start),
      found: text.slice(start, end),
      after: text.slice(end, end + CONTEXT) + (text.length > end + CONTEXT ? '…' : ''),
    };
  }
  return null;
}

function* textsOf(value: unknown): Generator<string> {
  if (typeof value === 'string' || typeof value === 'number') yield String(value);
  else if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) yield* textsOf(inner);
}
