import { plural } from '@/lib/platform/words';
import type { Table, TableFacts } from '../tables/table';

/** Something that the person and the model must know of how a file was read. `label` is short enough for a chip. */
export type FileNotice = { label: string; text: string };

/** What a reader makes of a file. `scanned` are the pages of a PDF that have no text. */
export type Contents = {
  mediaType: string;
  text: string;
  tables?: Table[];
  notices?: FileNotice[];
  encoding?: string;
  pages?: number;
  scanned?: number[];
};

/** The small facts of a file's contents. `length` and `start` are its text's, and `hidden` its first hidden passages. */
export type Report = {
  encoding?: string;
  notices: FileNotice[];
  /** True of the text, and not of a PDF that a model reads as it is. */
  scanned?: FileNotice;
  hidden: string[];
  tables: TableFacts[];
  length: number;
  start: string;
};

export const EMPTY_REPORT: Report = { notices: [], hidden: [], tables: [], length: 0, start: '' };

export function scannedNotice({ scanned = [] }: Contents): FileNotice | undefined {
  if (scanned.length === 0) return undefined;
  const list = scanned.slice(0, 30).join(', ') + (scanned.length > 30 ? ' and more' : '');
  const which = scanned.length === 1 ? `Page ${list} has no text, and was` : `Pages ${list} have no text, and were`;
  return { label: `${plural(scanned.length, 'page')} skipped`, text: `${which} skipped as scanned or blank.` };
}

/** What holds whenever the file goes to a model as text. */
export const noticesOf = ({ notices, scanned }: Report): FileNotice[] => (scanned ? [scanned, ...notices] : notices);

export const notesFor = (report: Report): string[] =>
  noticesOf(report).map(({ text }) => `[Note from Gatehouse: ${text}]`);
