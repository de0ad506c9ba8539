import { wellFormed } from '@/lib/platform/clip';
import type { Report } from '../files/report';

export const LONGEST_PAGE = 50_000;

/** A model gets only the first lines of a long text file that is a table. It queries the rest, or reads on. */
export const isLeftToQueries = ({ encoding, tables, length }: Report): boolean =>
  Boolean(encoding) && tables.length > 0 && length > 20_000;

export const FIRST_LINES = 600;

/**
 * How many characters of one result a model is shown at a time; what a person attaches gets four times as many.
 * Those that are `among` others in one message share a third of the window, since no summary can shorten that message.
 */
export function pageLength(contextTokens: number, { attached = false, among = 1 } = {}): number {
  const alone = Math.min(Math.max(contextTokens / 4, 2_000), LONGEST_PAGE) * (attached ? 4 : 1);
  return Math.floor(among === 1 ? alone : Math.max(Math.min(alone, (contextTokens * 1.2) / among), 200));
}

/** A string, or something that holds only the pages that will be asked for. */
type Paged = { length: number; slice(start: number, end: number): string };

/** One stretch of a stored text, with a visible mark and the way on wherever it is cut. */
export function page(text: Paged, id: string, offset: number, length: number): string {
  if (offset === 0 && text.length <= length) return wellFormed(text.slice(0, length));
  if (offset >= text.length) return `[There is nothing at ${offset}: the text has ${text.length} characters.]`;
  const end = Math.min(offset + length, text.length);
  const next =
    end < text.length ? `For more, call read_result with ${JSON.stringify({ id, offset: end })}.` : 'This is the end.';
  return `${wellFormed(text.slice(offset, end))}\n[Cut: characters ${offset} to ${end} of ${text.length}. ${next}]`;
}
