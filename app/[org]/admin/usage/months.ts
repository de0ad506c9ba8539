import { DAY_MS } from '@/lib/platform/durations';

export const thisMonth = (): string => new Date().toISOString().slice(0, 7);

export const monthName = (month: string): string =>
  new Date(`${month}-01`).toLocaleDateString('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

export function shiftMonth(month: string, by: number): string {
  const date = new Date(`${month}-01`);
  date.setUTCMonth(date.getUTCMonth() + by);
  return date.toISOString().slice(0, 7);
}

export function daysOf(month: string): { day: string; label: string }[] {
  return Array.from({ length: 31 }, (_, index) => new Date(Date.parse(`${month}-01`) + index * DAY_MS))
    .map((date) => ({
      day: date.toISOString().slice(0, 10),
      label: date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' }),
    }))
    .filter(({ day }) => day.startsWith(month));
}
