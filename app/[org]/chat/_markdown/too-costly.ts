import { runsOf } from './blocks';

const MOST_CHARACTERS = 50_000;
const MOST_MARKS = 4000;
const MOST_ROWS = 1500;
const DEEP_QUOTE = /(?:> {0,4}){40}/;

/** The parser's time grows with the square of a block's marks, rows and depth, so such a block would freeze the page. */
export function isTooCostly(block: string): boolean {
  if (block.length > MOST_CHARACTERS) return true;
  const lines = runsOf(block).flatMap(({ code, lines }) => (code ? [] : lines));
  const prose = lines.join('\n');
  return lines.length > MOST_ROWS || (prose.match(/[*_~[\]]/g)?.length ?? 0) > MOST_MARKS || DEEP_QUOTE.test(prose);
}
