import type { ReactNode } from 'react';
import { BarChart } from '@/app/_components/bar-chart';
import { Card } from '@/app/_components/card';
import type { Overview } from '@/lib/host/audit/flows/overview';
import { DAY_MS, HOUR_MS } from '@/lib/platform/durations';

const SCALES: { upToDays: number; unit: string; format: Intl.DateTimeFormatOptions }[] = [
  { upToDays: 2, unit: 'hour', format: { weekday: 'short', hour: '2-digit', minute: '2-digit' } },
  { upToDays: 100, unit: 'day', format: { day: 'numeric', month: 'short' } },
  { upToDays: Infinity, unit: 'month', format: { month: 'short', year: 'numeric' } },
];

export function CallsOverTime({ overview: { from, hours } }: { overview: Overview }): ReactNode {
  const start = Date.parse(from);
  const { unit, format } = SCALES.find(({ upToDays }) => Date.now() - start <= upToDays * DAY_MS) ?? {};
  const labels = new Intl.DateTimeFormat('en-GB', format);
  // Hours are gathered by their label, so that days and months are the reader's own.
  const bars = new Map<string, number>();
  for (let hour = start; hour <= Date.now(); hour += HOUR_MS) bars.set(labels.format(hour), 0);
  for (const hour of hours) {
    const label = labels.format(Date.parse(hour.start));
    bars.set(label, (bars.get(label) ?? 0) + hour.calls);
  }
  return (
    <Card title="Calls over time">
      <BarChart label={`Calls by ${unit}`} bars={[...bars].map(([label, value]) => ({ label, value }))} />
    </Card>
  );
}
