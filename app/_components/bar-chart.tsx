import type { ReactNode } from 'react';
import { formatNumber } from '@/lib/platform/words';

type ChartProps = { label: string; bars: { label: string; value: number }[]; format?: (value: number) => string };

const share = (value: number, most: number): string => `${most > 0 ? Math.min(100, (value / most) * 100) : 0}%`;

/** Columns over time. */
export function BarChart({ label, bars, format = formatNumber }: ChartProps): ReactNode {
  const most = Math.max(0, ...bars.map(({ value }) => value));
  return (
    <figure aria-label={label} className="text-xs text-muted">
      <p aria-hidden="true" className="border-b border-dashed pb-1 tabular-nums">
        {format(most)}
      </p>
      <ul className="flex h-32 gap-0.5 border-b">
        {bars.map((bar) => (
          <li
            key={bar.label}
            title={`${bar.label}: ${format(bar.value)}`}
            className="relative flex min-w-0 flex-1 items-end justify-center hover:bg-subtle"
          >
            <span className="sr-only">{`${bar.label}: ${format(bar.value)}`}</span>
            <span className="w-full max-w-10 rounded-t-sm bg-accent" style={{ height: share(bar.value, most) }} />
          </li>
        ))}
      </ul>
      <p aria-hidden="true" className="mt-1.5 flex justify-between">
        <span>{bars[0]?.label}</span>
        <span>{bars.length > 1 && bars.at(-1)?.label}</span>
      </p>
    </figure>
  );
}

/** How far along, or how much of a whole. */
export function Meter({ label, value, max }: { label: string; value: number; max: number }): ReactNode {
  return (
    <span
      role="progressbar"
      aria-label={label}
      aria-valuenow={Math.min(value, max)}
      aria-valuemax={max}
      className="block h-1.5 w-full min-w-12 overflow-hidden rounded-full bg-hover"
    >
      <span
        className="block h-full rounded-full bg-accent motion-safe:transition-[width]"
        style={{ width: share(value, max) }}
      />
    </span>
  );
}
