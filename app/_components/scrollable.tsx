import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** A box whose overflow can be scrolled by keyboard too. */
export function Scrollable({ label, className, ...props }: ComponentProps<'div'> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/useSemanticElements: this is no form
    <div
      role="group"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls only what has focus
      tabIndex={0}
      aria-label={label}
      {...props}
      className={clsx('relative overflow-auto -outline-offset-2', className)}
    />
  );
}
