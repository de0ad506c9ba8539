import type { ReactNode } from 'react';

// Controls, format characters, odd spaces and whatever else draws nothing. Tabs and line feeds show as themselves.
const INVISIBLE = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const codePoint = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** Text with each invisible character replaced by its code point, so that nothing hides in it or reorders it. */
export function VisibleText({ text }: { text: string }): ReactNode {
  return text.split(INVISIBLE).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <mark
        key={index}
        title="Invisible character"
        className="mx-px inline-block rounded-sm bg-danger-soft px-0.5 font-mono text-xs text-danger"
      >
        {codePoint(piece)}
      </mark>
    ),
  );
}
