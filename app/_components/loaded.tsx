'use client';

import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '@/app/_lib/use-api';
import type { Paged } from '@/app/_lib/use-paged';
import { Button } from './button';
import { ProblemNotice } from './problem-notice';

export function Loading(): ReactNode {
  return (
    <div role="status" className="flex flex-col gap-3 py-3 motion-safe:animate-pulse">
      <span className="sr-only">Loading</span>
      <div className="h-3.5 w-2/5 rounded bg-hover" />
      <div className="h-3.5 w-4/5 rounded bg-hover" />
      <div className="h-3.5 w-3/5 rounded bg-hover" />
    </div>
  );
}

type EmptyStateProps = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon = Inbox, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center rounded-lg border border-dashed px-6 py-12 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon />
      </span>
      <p className="font-medium">{title}</p>
      {children && <div className="mt-1 max-w-sm text-sm text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

type LoadedProps<T> = { query: Query<T>; empty?: ReactNode; children: (data: T) => ReactNode };

/** A query's loading and error states, `empty` for a list with no items, and otherwise its data. */
export function Loaded<T>({ query: { data, problem, reload }, empty, children }: LoadedProps<T>): ReactNode {
  if (data === undefined) return problem ? <ProblemNotice problem={problem} onRetry={reload} /> : <Loading />;
  const items = Array.isArray(data) ? data : (data as { items?: unknown[] } | null)?.items;
  return empty && items?.length === 0 ? empty : children(data);
}

export function LoadMore({ query }: { query: Paged<unknown> }): ReactNode {
  if (!query.hasMore) return null;
  return (
    <div className="flex justify-center py-3">
      <Button size="sm" busy={query.loadingMore} onClick={query.loadMore}>
        Show more
      </Button>
    </div>
  );
}
