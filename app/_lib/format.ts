import { MINUTE_MS } from '@/lib/platform/durations';

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < MINUTE_MS) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / MINUTE_MS)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function formatRelative(date: Date, now: number): string {
  const minutes = Math.round((date.getTime() - now) / MINUTE_MS);
  const relative = new Intl.RelativeTimeFormat('en-GB');
  if (minutes === 0) return date.getTime() > now + 5000 ? 'in under a minute' : 'just now';
  if (Math.abs(minutes) < 60) return relative.format(minutes, 'minute');
  if (Math.abs(minutes) < 48 * 60) return relative.format(Math.round(minutes / 60), 'hour');
  if (Math.abs(minutes) < 14 * 24 * 60) return relative.format(Math.round(minutes / (24 * 60)), 'day');
  return date.toLocaleDateString('en-GB', { dateStyle: 'medium' });
}

/** A moment in local time, as a `datetime-local` input takes it. Empty for an invalid date. */
export function formatForInput(date: Date): string {
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}
