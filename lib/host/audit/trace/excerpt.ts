const CONTEXT = 200;

/** The part of a result around a value, or null if it does not hold it. */
export function excerptOf(result: unknown, value: string): string | null {
  for (const text of textsOf(result)) {
    const at = text.indexOf(value);
    if (at < 0) continue;
    const [start, end] = [Math.max(0, at - CONTEXT), at + value.length + CONTEXT];
    return (start > 0 ? '…' : '') + text.slice(start, end) + (end < text.length ? '…' : '');
  }
  return null;
}

function* textsOf(value: unknown): Generator<string> {
  if (typeof value === 'string' || typeof value === 'number') yield String(value);
  else if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) yield* textsOf(inner);
}
