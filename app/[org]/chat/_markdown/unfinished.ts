import { runsOf } from './blocks';

const count = (text: string, mark: string): number => text.split(mark).length - 1;

/** Closes or holds back the syntax that a streaming block has only half written, so that it never shows raw and then jumps. */
export function closeUnfinished(block: string): string {
  if (runsOf(block).at(-1)?.code) return block.replace(/\n`{1,2}$/, '');

  const lines = block.split('\n');
  const tableStart = lines.findLastIndex((line, index) => line.startsWith('|') && !lines[index - 1]?.startsWith('|'));
  // A table is one only once the line under its header has ended.
  if (tableStart >= 0 && lines.length - tableStart <= 2) return lines.slice(0, tableStart).join('\n');

  let text = block
    .replace(/(^|\n)\s{0,12}(?:[-*+=#>`]{1,6}|\d{1,3}\.?) ?$/, '')
    .replace(/\\[[(](?![\s\S]*\\[\])])[\s\S]*$/, '')
    .replace(/!?\[([^[\]\n]*)(?:\]\([^)\n]*|\])?$/, '$1');
  if (count(text, '$$') % 2 === 1) text = text.slice(0, text.lastIndexOf('$$'));

  const line = text.slice(text.lastIndexOf('\n') + 1);
  if (count(line, '`') % 2 === 1) return text.endsWith('`') ? text.slice(0, -1) : `${text}\``;
  const bare = text.replace(/\s?\*{0,3}$/, '');
  const open = count(bare.slice(bare.lastIndexOf('\n') + 1).replace(/`[^`]*`/g, ''), '**') % 2 === 1;
  return open ? `${bare}**` : text.replace(/(^|\s)\*{1,3}$/, '');
}
