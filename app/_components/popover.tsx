'use client';

import clsx from 'clsx';
import * as Primitive from 'radix-ui/popover';
import type { ReactElement, ReactNode } from 'react';

type PopoverProps = {
  label: string;
  trigger: ReactElement;
  align?: 'start' | 'end';
  className?: string;
  children: ReactNode;
};

export function Popover({ label, trigger, align = 'start', className, children }: PopoverProps): ReactNode {
  return (
    <Primitive.Root>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Content
        aria-label={label}
        align={align}
        sideOffset={6}
        collisionPadding={8}
        className={clsx(
          'floating max-h-(--radix-popover-content-available-height) max-w-[calc(100vw-1rem)] overflow-y-auto p-3 outline-none',
          className,
        )}
      >
        {children}
      </Primitive.Content>
    </Primitive.Root>
  );
}
