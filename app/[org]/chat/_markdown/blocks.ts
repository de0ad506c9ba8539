const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)$/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])(?:\s|$)/;
const DEFINITION = /^\[[^\]\n]{1,200}\]:\s/m;

type Run = { code: boolean; lines: string[] };

/** Lines grouped into fenced code and the prose around it. A fence that never closes runs to the end. */
export function runsOf(text: string): Run[] {
  const runs: Run[] = [];
  let fence: string | null = null;
  for (const line of text.split(/\r?\n/)) {
    const [, marks, rest] = FENCE.exec(line) ?? [];
    const code = fence !== null || marks !== undefined;
    const last = runs.at(-1);
    if (last?.code === code) last.lines.push(line);
    else runs.push({ code, lines: [line] });
    if (fence === null) fence = marks ?? null;
    else if (marks?.startsWith(fence) && !rest?.trim()) fence = null;
  }
  return runs;
}

/** Cuts Markdown where each piece renders alone as it would in the whole, so only the last is parsed again as text streams. */
export function splitBlocks(text: string): string[] {
  if (DEFINITION.test(text)) return [text];
  const blocks: string[][] = [[]];
  let inList = false;
  let inFormula = false;
  for (const { code, lines } of runsOf(text)) {
    lines.forEach((line, index) => {
      const afterGap = blocks.at(-1)?.at(-1)?.trim() === '' && !(code && index > 0) && !inFormula;
      const item = !code && LIST_ITEM.test(line);
      if (afterGap && /^\S/.test(line) && !(inList && item)) {
        blocks.push([]);
        inList = false;
      }
      inList ||= item;
      if (!code && line.trim() === '$$') inFormula = !inFormula;
      blocks.at(-1)?.push(line);
    });
  }
  return blocks.map((lines) => lines.join('\n'));
}
