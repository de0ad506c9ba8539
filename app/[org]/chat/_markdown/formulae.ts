import { runsOf } from './blocks';

// Code spans and $$ formulae are matched only to be passed over. A single $ counts by Pandoc's rule, which spares prices.
const NOTATION =
  /`+[^`]*`+|\$\$[^$]*\$\$|^([ \t]*)\\\[([\s\S]{1,4000}?)\\\][ \t]*$|\\\((.{1,1000}?)\\\)|(?<![\\\w$/=])\$(?=[^\s$])([^$\n`]{0,300}[^\s$\\`([/-])\$(?![\w$])/gm;
const ALONE_ON_A_LINE = /^([ \t]*)\$\$([^$\n]+)\$\$[ \t]*$/gm;

const display = (indent: string, formula: string): string => `${indent}$$\n${indent}${formula.trim()}\n${indent}$$`;

/** Models write formulae in four notations. This turns them all into the $$ that the parser reads. */
export function normaliseFormulae(text: string): string {
  if (!/\$|\\[[(]/.test(text)) return text;
  return runsOf(text)
    .map(({ code, lines }) =>
      code
        ? lines.join('\n')
        : lines
            .join('\n')
            .replace(ALONE_ON_A_LINE, (_whole, indent, formula) => display(indent, formula))
            .replace(NOTATION, (whole, indent, block, bracketed, dollared) => {
              if (block) return display(indent, block);
              const inline = bracketed ?? dollared;
              return inline ? `$$${inline.trim()}$$` : whole;
            }),
    )
    .join('\n');
}
