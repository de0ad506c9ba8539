'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { formatRelative } from '@/app/_lib/format';

const TICK_MS = 30_000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}
const tick = (): number => Math.floor(Date.now() / TICK_MS);

/** A local time, relative unless `exact`, with the full value on hover. */
export function Time({ value, exact }: { value: string | Date; exact?: boolean }): ReactNode {
  // The server does not know the reader's time zone, so it renders nothing.
  if (useSyncExternalStore(subscribe, tick, () => null) === null) return null;
  const date = new Date(value);
  return (
    <time
      dateTime={date.toISOString()}
      title={date.toLocaleString('en-GB', { dateStyle: 'full', timeStyle: 'long' })}
      className="whitespace-nowrap tabular-nums"
    >
      {exact
        ? date.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' })
        : formatRelative(date, Date.now())}
    </time>
  );
}
