import type { ReactNode } from 'react';

export function Logo({ className = 'size-6' }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" className={`shrink-0 ${className}`}>
      <rect width="24" height="24" rx="6" className="fill-accent" />
      <path className="fill-on-accent" d="M5.5 6h2.6v1.8h2.6V6h2.6v1.8h2.6V6h2.6v12h-4v-4a2.5 2.5 0 0 0-5 0v4h-4z" />
    </svg>
  );
}
