import clsx from 'clsx';
import type { ReactNode } from 'react';

type Props = {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
};

/** A titled part of a page, with no box: for a table or a list. */
export function Section({ title, description, actions, className, children }: Props): ReactNode {
  return (
    <section className={clsx('flex min-w-0 flex-col gap-3', className)}>
      {(title || actions) && (
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
          <div className="min-w-0 flex-1 basis-48">
            {title && <h2 className="font-semibold">{title}</h2>}
            {description && <div className="mt-0.5 max-w-2xl text-sm text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Card({ className, ...props }: Props): ReactNode {
  return <Section {...props} className={clsx('rounded-lg border bg-surface p-4 shadow-control', className)} />;
}

export function Stat({ label, value, hint }: { label: string; value: ReactNode; hint?: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 rounded-lg border bg-surface p-4 shadow-control">
      <p className="text-sm text-muted">{label}</p>
      <p className="mt-1 text-2xl font-semibold tracking-tight tabular-nums">{value}</p>
      {hint && <p className="mt-1 text-xs text-muted">{hint}</p>}
    </div>
  );
}

/** Labelled values, one to a row. A row with no value is left out. */
export function Details({ items }: { items: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-6 gap-y-2 text-sm">
      {items
        .filter(([, value]) => value != null && value !== false && value !== '')
        .map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
