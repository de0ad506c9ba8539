import { clip } from '@/lib/platform/clip';
import { invalid, isProblem, problem } from '@/lib/platform/errors';
import { limits, overLimit } from '@/lib/platform/limits';
import { factsOf } from '../tables/describe';
import type { Table } from '../tables/table';
import { hiddenPassages, noticesIn, tidy } from './markup';
import { compoundFileRefusal, damaged } from './refusals';
import { type Contents, type Report, scannedNotice } from './report';

/** `database` holds its tables, if it has any. */
export type FileRead = { mediaType: string; pages: number | null; text: string; report: Report; database?: Uint8Array };

/** What one file may still unpack to, the files inside it included. */
export type Allowance = { bytes: number; files: number };

const START = 2_000;
const MOST = { tables: 100, notices: 20, passages: 20, filesInside: 50 };

const isMail = (start: string, name: string): boolean =>
  /^(?:\ufeff?From .*\r?\n)?\ufeff?[\w-]+:/.test(start) &&
  (/\.eml$/i.test(name) || (/^MIME-Version:/im.test(start) && /^From:/im.test(start)));

/** The bytes say which reader it needs, and each is loaded on first use. */
async function contentsOf(content: Buffer, name: string, allowance: Allowance): Promise<Contents> {
  if (content.length === 0) throw invalid('empty_file', 'is empty.');
  if (allowance.files-- === 0)
    throw invalid('over_limit', `Files inside one message: the limit is ${MOST.filesInside}.`);
  const [magic, start] = [content.toString('hex', 0, 4), content.toString('utf8', 0, 16_384)];
  if (/^\s*%PDF-/.test(start)) return (await import('./pdf')).readPdf(content);
  if (magic === 'd0cf11e0') throw compoundFileRefusal(content);
  if (magic === '504b0304') return (await import('./office/read-office')).readOffice(content, allowance);
  if (isMail(start, name))
    return (await import('./mail')).readMail(content, (inner, its) => readNamed(inner, its, allowance));
  return (await import('./text')).readText(content, name);
}

/** Puts the file's name before the reason for any refusal. */
async function readNamed(content: Buffer, name: string, allowance: Allowance): Promise<Contents> {
  return contentsOf(content, name, allowance).catch((error: unknown) => {
    const isOfficeName = /\.(docx|xlsx|pptx|od[tsp])$/i.test(name);
    // A parser throws what it likes at a broken file.
    const { status, code, message, extra } =
      isProblem(error) && !(isOfficeName && error.extra.reason) ? error : damaged();
    if (code !== 'over_limit') throw problem(status, code, `“${name}” ${message}`, extra);
    throw problem(413, code, `“${name}” is too large to read. ${message} Attach a part of it.`, extra);
  });
}

/** A large sheet's text has only its first rows. */
const everyRowOf = ({ part, columns, rows }: Table): string =>
  `\n\nEvery row of ${part}:\n${[columns.map(({ name }) => name), ...rows].map((row) => row.join(' | ')).join('\n')}`;

/** `paged` leaves out the text of a text file, whose own bytes are at hand. `uncut` is for a detector, which must see all of it. */
export type Wanted = 'paged' | 'text' | 'uncut';

/** Runs on a thread. */
export async function readFile({
  content,
  name,
  wanted = 'text',
}: {
  content: Uint8Array;
  name: string;
  wanted?: Wanted;
}): Promise<FileRead> {
  const allowance = { bytes: limits().unpackedBytes, files: MOST.filesInside + 1 };
  const contents = await readNamed(Buffer.from(content.buffer, content.byteOffset, content.length), name, allowance);
  const { mediaType, encoding, pages = null, tables: all = [] } = contents;
  const isMarked = !encoding && !pages;
  const whole = isMarked
    ? tidy(contents.text) + (wanted === 'uncut' ? all.map(everyRowOf).join('') : '')
    : contents.text;
  const notices = [...(isMarked ? noticesIn(whole) : []), ...(contents.notices ?? [])];
  if (notices.length > MOST.notices) {
    const more = notices.splice(MOST.notices).length;
    notices.push({
      label: 'More notices',
      text: `There are ${more} more such notices. Attach its parts one by one to see them.`,
    });
  }
  const isPaged = Boolean(encoding) && wanted === 'paged';
  const text = isPaged
    ? ''
    : whole
        .slice(0, wanted === 'uncut' ? undefined : limits().charactersPerFile)
        .replaceAll('\0', '')
        .toWellFormed();
  if (!isPaged && whole.length > limits().charactersPerFile)
    notices.push({ label: 'Cut', text: `The end of its text is left out. ${overLimit('charactersPerFile').message}` });
  if (all.length > MOST.tables)
    notices.push({
      label: 'Some tables left out',
      text: `Only the first ${MOST.tables} of its ${all.length} tables can be queried.`,
    });
  if (isMarked && !whole) notices.push({ label: 'No text', text: 'It holds no text.' });

  const tables = all.slice(0, MOST.tables);
  const report = {
    encoding,
    notices,
    scanned: scannedNotice(contents),
    hidden: isMarked
      ? hiddenPassages(whole)
          .slice(0, MOST.passages)
          .map((passage) => clip(passage, 500))
      : [],
    tables: tables.map(factsOf),
    length: isPaged ? whole.length : text.length,
    start: whole.slice(0, START).toWellFormed(),
  };
  const database =
    tables.length > 0 && wanted !== 'uncut' ? await (await import('../tables/sqlite')).packTables(tables) : undefined;
  return { mediaType, pages, text, report, database };
}
