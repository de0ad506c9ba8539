'use client';

import clsx from 'clsx';
import {
  type ComponentProps,
  cloneElement,
  type ReactElement,
  type ReactNode,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';

export type Trigger = ReactElement<ComponentProps<'button'>>;

type PopoverProps = {
  label: string;
  trigger: Trigger;
  role?: 'dialog' | 'menu';
  align?: 'start' | 'end';
  onKeyDown?: ComponentProps<'div'>['onKeyDown'];
  className?: string;
  children: ReactNode;
};

/** The browser places it by its trigger, keeps it on top, closes it on Escape or a click outside, and gives focus back. */
export function Popover({
  label,
  trigger,
  role = 'dialog',
  align = 'start',
  onKeyDown,
  className,
  children,
}: PopoverProps): ReactNode {
  const id = useId();
  const anchor = `--${id.replace(/\W/g, '')}`;
  const box = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    if (open) (box.current?.querySelector<HTMLElement>('[role^=menuitem]:enabled') ?? box.current)?.focus();
  }, [open]);

  return (
    <>
      {cloneElement(trigger, {
        popoverTarget: id,
        'aria-haspopup': role,
        'aria-expanded': open,
        style: { anchorName: anchor },
      })}
      <div
        ref={box}
        id={id}
        popover="auto"
        tabIndex={-1}
        {...{ role, 'aria-label': label, onKeyDown }}
        onToggle={(event) => event.target === event.currentTarget && setOpen(event.newState === 'open')}
        style={{ positionAnchor: anchor, positionArea: align === 'end' ? 'bottom span-left' : 'bottom span-right' }}
        className={clsx(
          'floating inset-auto my-1 max-sm:mx-2 max-h-[min(32rem,70dvh)] max-w-[calc(100vw-1rem)] cursor-auto overflow-y-auto outline-none empty:opacity-0 [position-try-fallbacks:flip-block,flip-inline,flip-block_flip-inline,top_span-all,bottom_span-all]',
          role === 'menu' ? 'p-1' : 'p-3',
          className,
        )}
      >
        {open && children}
      </div>
    </>
  );
}
