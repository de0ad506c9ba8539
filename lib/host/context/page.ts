import { wellFormed } from '@/lib/models/text';

/** How many characters of one result a model is shown at a time. A file gets several pages at once. */
export const pageLength = (contextTokens: number): number =>
  Math.min(Math.max(Math.floor(contextTokens / 4), 2_000), 50_000);
export const filePageLength = (contextTokens: number): number => 4 * pageLength(contextTokens);

/** One stretch of a stored text, with a visible mark and the way on wherever it is cut. */
export function page(text: string, id: string, offset: number, length: number): string {
  if (offset === 0 && text.length <= length) return wellFormed(text);
  if (offset >= text.length) return `[There is nothing at ${offset}: the text has ${text.length} characters.]`;
  const end = Math.min(offset + length, text.length);
  const next =
    end < text.length ? `For more, call read_result with ${JSON.stringify({ id, offset: end })}.` : 'This is the end.';
  return `${wellFormed(text.slice(offset, end))}\n[Cut: characters ${offset} to ${end} of ${text.length}. ${next}]`;
}
