'use client';

import clsx from 'clsx';
import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';
import { IconButton } from './button';
import { Popover, type Trigger } from './popover';
import { attempt } from './toast';

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const menu = event.currentTarget;
  if (event.key === 'Tab') menu.hidePopover();
  const items = [...menu.querySelectorAll<HTMLElement>('[role^=menuitem]:enabled')];
  const from = items.indexOf(event.target as HTMLElement);
  const to = { ArrowUp: from - 1, ArrowDown: (from + 1) % items.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}

type MenuProps = { label: string; trigger?: Trigger; align?: 'start' | 'end'; children: ReactNode };

/** Without a `trigger` it opens from a "more" button named `label`. */
export function Menu({ label, trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <Popover
      role="menu"
      label={label}
      align={align}
      trigger={trigger ?? <IconButton label={label} icon={Ellipsis} />}
      onKeyDown={moveFocus}
      className="min-w-44"
    >
      {children}
    </Popover>
  );
}

function Item({ action, className, ...props }: ComponentProps<'button'> & { action: () => unknown }): ReactNode {
  return (
    <button
      type="button"
      role="menuitem"
      tabIndex={-1}
      {...props}
      onPointerMove={(event) => event.currentTarget.focus()}
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        void attempt(action);
      }}
      className={clsx(
        'flex min-h-8 w-full items-center gap-2 rounded-md px-2 py-1 text-start outline-none focus:bg-hover disabled:opacity-50',
        className,
      )}
    />
  );
}

type MenuItemProps = {
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => unknown;
  children: ReactNode;
};

/** If `onSelect` fails, a toast says why. */
export function MenuItem({ icon: Icon, danger, disabled, onSelect, children }: MenuItemProps): ReactNode {
  return (
    <Item disabled={disabled} action={onSelect} className={clsx(danger && 'text-danger')}>
      {Icon && <Icon className={clsx(!danger && 'text-muted')} />}
      {children}
    </Item>
  );
}

type MenuChoicesProps = {
  value: string;
  onChange: (value: string) => unknown;
  choices: { value: string; label: ReactNode }[];
};

export function MenuChoices({ value, onChange, choices }: MenuChoicesProps): ReactNode {
  return choices.map((choice) => (
    <Item
      key={choice.value}
      role="menuitemradio"
      aria-checked={choice.value === value}
      action={() => onChange(choice.value)}
    >
      <Check className={clsx('text-accent-ink', choice.value !== value && 'invisible')} />
      {choice.label}
    </Item>
  ));
}

export const MenuSeparator = (): ReactNode => <hr className="-mx-1 my-1" />;
