import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const variants = {
  primary: 'border-transparent bg-accent text-on-accent shadow-control hover:bg-accent-hover',
  secondary: 'border-line-strong bg-raised text-ink shadow-control hover:bg-hover',
  ghost: 'border-transparent text-muted hover:bg-hover hover:text-ink',
  danger: 'border-danger/40 bg-raised text-danger shadow-control hover:bg-danger-soft',
};
const base =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border text-sm font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50';

type Look = { variant?: keyof typeof variants; size?: 'sm' | 'md'; icon?: LucideIcon };

export function buttonClass({ variant = 'secondary', size = 'md' }: Look = {}): string {
  return clsx(base, variants[variant], size === 'sm' ? 'h-7 px-2' : 'h-8 px-3');
}

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('motion-safe:animate-spin', className)} />;
}

type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean };

/** A busy button ignores clicks but is not disabled, which would drop the keyboard's focus. */
export function Button({ variant, size, icon: Icon, busy, className, children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      {...props}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : props.onClick}
      className={clsx(buttonClass({ variant, size }), className)}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look): ReactNode {
  return (
    <Link {...props} className={clsx(buttonClass({ variant, size }), className)}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function IconButton({
  label,
  icon: Icon,
  variant = 'ghost',
  size = 'sm',
  className,
  ...props
}: ComponentProps<'button'> & Look & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      className={clsx(base, variants[variant], size === 'sm' ? 'size-7' : 'size-8', className)}
    >
      <Icon />
    </button>
  );
}
