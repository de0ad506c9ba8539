import { plural } from '@/lib/platform/words';
import type { FileNotice } from './report';

// Every kind of document becomes the same Markdown-like text.

const [OPEN, CLOSE] = ['⟦hidden: ', '⟧'];

/** For all text that a file holds, so that it can neither end a mark nor forge one. */
export const withoutMarks = (text: string): string =>
  /[⟦⟧]/.test(text) ? text.replaceAll('⟦', '[').replaceAll('⟧', ']') : text;

/** Marks text that the file flags as hidden. Marks do not nest. */
export function hidden(text: string): string {
  if (!text.trim()) return text;
  const inner = text.replaceAll(OPEN, '').replaceAll(CLOSE, '');
  const body = inner.replace(/^\n+/, '');
  const lineEnds = inner.slice(inner.trimEnd().length).includes('\n');
  return `${body === inner ? '' : '\n'}${OPEN}${lineEnds ? body.trimEnd() : body}${CLOSE}${lineEnds ? '\n\n' : ''}`;
}

export const hiddenIf = (isHidden: boolean | undefined, text: string): string => (isHidden ? hidden(text) : text);

export const hiddenPassages = (text: string): string[] =>
  text
    .split(OPEN)
    .slice(1)
    .map((rest) => rest.slice(0, rest.indexOf(CLOSE)).trim());

/** Joins marks that touch, as a word processor splits one sentence into many runs, and evens out blank lines. */
export const tidy = (text: string): string =>
  text
    .replaceAll(CLOSE + OPEN, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const paragraph = (text: string): string => (text.trim() ? `${text}\n\n` : '');

export const heading = (level: number, text: string): string =>
  text.trim() ? `${'#'.repeat(Math.min(Math.max(level, 1), 6))} ${text}\n\n` : '';

/** Something that stands beside the text, such as a comment or a footnote. */
export const aside = (label: string, text: string): string => (text.trim() ? `[${label}: ${oneLine(text)}]` : '');

export const comment = (author: string | undefined, text: string): string =>
  aside(author ? `Comment by ${withoutMarks(author)}` : 'Comment', text);

export const link = (text: string, target: string | undefined): string =>
  target && /^(https?|mailto):/i.test(target) && !text.includes(target) ? `${text} (${withoutMarks(target)})` : text;

export const tableRow = (cells: string[]): string =>
  `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;

const PICTURE = '[Picture or object, not read';

export const picture = (description = ''): string =>
  `${PICTURE}${description && `: ${withoutMarks(oneLine(description))}`}]`;

/** What the marks in a document's text amount to. */
export function noticesIn(text: string): FileNotice[] {
  const pictures = text.split(PICTURE).length - 1;
  const notices: FileNotice[] = [];
  if (text.includes(OPEN))
    notices.push({
      label: 'Hidden content',
      text: `The file hides some of its content from a reader. That is included, marked as ${OPEN}…${CLOSE}.`,
    });
  if (pictures > 0)
    notices.push({
      label: `${plural(pictures, 'picture')} not read`,
      text: `Pictures and embedded objects inside a file are not read, and this one has ${pictures}.`,
    });
  return notices;
}
