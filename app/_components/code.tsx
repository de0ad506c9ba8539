import clsx from 'clsx';
import type { ReactNode } from 'react';
import { CopyButton } from './copy';
import { Scrollable } from './scrollable';

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="rounded bg-hover px-1 py-px font-mono text-[0.9em] wrap-anywhere">{children}</code>;
}

export function CodeBlock({ label, text, className }: { label: string; text: string; className?: string }): ReactNode {
  return (
    <div className={clsx('relative min-w-0 rounded-lg border bg-subtle', className)}>
      <Scrollable label={label} className="max-h-96 rounded-lg">
        <pre className="p-3 pe-10 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">{text}</pre>
      </Scrollable>
      <CopyButton text={text} className="absolute end-2 top-2" />
    </div>
  );
}
