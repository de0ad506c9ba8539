import clsx from 'clsx';
import { diffLines } from 'diff';
import type { ReactNode } from 'react';
import { plural } from '@/lib/platform/words';
import { Scrollable } from './scrollable';
import { VisibleText } from './visible-text';

type Line = { sign: '+' | '−' | ' ' | '⋯'; text: string };
const CONTEXT = 3;
const looks = { '+': 'bg-ok-soft', '−': 'bg-danger-soft', ' ': '', '⋯': 'bg-subtle text-muted' };

function linesOf(before: string, after: string): Line[] {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const changes = diffLines(ended(before), ended(after));
  return changes.flatMap(({ added, removed, value }, index): Line[] => {
    const sign = added ? '+' : removed ? '−' : ' ';
    const lines = value
      .slice(0, -1)
      .split('\n')
      .map((text): Line => ({ sign, text }));
    const head = index === 0 ? 0 : CONTEXT;
    const tail = index === changes.length - 1 ? 0 : CONTEXT;
    const hidden = lines.length - head - tail;
    return sign === ' ' && hidden > 1
      ? lines.toSpliced(head, hidden, { sign: '⋯', text: plural(hidden, 'unchanged line') })
      : lines;
  });
}

export function Diff({
  before,
  after,
  label = 'Difference',
}: {
  before: string;
  after: string;
  label?: string;
}): ReactNode {
  if (before === after) return <p className="text-sm text-muted">No difference.</p>;
  return (
    <Scrollable label={label} className="max-h-[28rem] rounded-lg border bg-surface font-mono text-xs leading-5">
      {linesOf(before, after).map(({ sign, text }, index) => (
        <div key={index} className={clsx('flex pe-3', looks[sign])}>
          <span className="w-7 shrink-0 text-center text-muted select-none">{sign}</span>
          <span className="min-h-5 min-w-0 whitespace-pre-wrap wrap-anywhere">
            <VisibleText text={text} />
          </span>
        </div>
      ))}
    </Scrollable>
  );
}
