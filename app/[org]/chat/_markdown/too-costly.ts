import { runsOf } from './blocks';

const MOST_CHARACTERS = 50_000;
const MOST_MARKS = 4000;
const MOST_ROWS = 1500;
const MOST_SEARCHED_CHARACTERS = 20_000_000;
const MOST_FOR_AN_ANSWER = 2;

const MARK = /[*_~[\]]/g;
/** A link that does not close at once, or an HTML comment: from each, the parser may search the rest of the block. */
const SEARCH = /\]\((?![^\s()<]*\))|<[!?]/g;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){40}/m;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** The parser's time grows with the square of a block's marks, rows and depth. 1 is the most that a block may cost. */
function costOf(block: string): number {
  if (block.length > MOST_CHARACTERS || DEEP_NESTING.test(block)) return Infinity;
  const lines = runsOf(block).flatMap(({ code, lines }) => (code ? [] : lines));
  return Math.max(
    (count(lines.join('\n'), MARK) / MOST_MARKS) ** 2,
    (lines.length / MOST_ROWS) ** 2,
    (count(block, SEARCH) * block.length) / MOST_SEARCHED_CHARACTERS,
  );
}

/** For each of an answer's blocks, whether parsing it would freeze the page, alone or on top of those before it. */
export function tooCostly(blocks: string[]): boolean[] {
  let spent = 0;
  return blocks.map((block) => {
    const cost = costOf(block);
    if (cost > 1 || spent + cost > MOST_FOR_AN_ANSWER) return true;
    spent += cost;
    return false;
  });
}
