import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';

const escaped = (letter: string): string => `\\U${letter.codePointAt(0)?.toString(16).padStart(8, '0')}`;

function eitherCase(letter: string): string {
  const forms = [letter, letter.toLowerCase(), letter.toUpperCase(), letter.toUpperCase().toLowerCase()];
  // Greek writes a sigma differently at the end of a word.
  if (forms.includes('σ')) forms.push('ς');
  return `[${[...new Set(forms)].flatMap((form) => ([...form].length === 1 ? escaped(form) : [])).join('')}]`;
}

/**
 * Where `part` first appears in `text`, in any letter case: from 1, and 0 if nowhere. ILIKE and lower() go by the
 * database's locale, and under "C" they know only A to Z.
 */
export function positionOf(part: string, text: SQLWrapper): SQL<number> {
  return sql`regexp_instr(${text}, ${[...part].map(eitherCase).join('')})`;
}

export const contains = (text: SQLWrapper, part: string): SQL => sql`${positionOf(part, text)} > 0`;
