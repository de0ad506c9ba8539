import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const tones = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent-ink',
  ok: 'bg-ok-soft text-ok',
  warn: 'bg-warn-soft text-warn',
  danger: 'bg-danger-soft text-danger',
};
export type Tone = keyof typeof tones;

export function Badge({
  tone = 'neutral',
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon }): ReactNode {
  return (
    <span
      {...props}
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-middle font-sans text-xs font-medium whitespace-nowrap',
        tones[tone],
        className,
      )}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}
