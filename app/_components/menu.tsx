'use client';

import clsx from 'clsx';
import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import * as Dropdown from 'radix-ui/dropdown-menu';
import { type ReactElement, type ReactNode, useRef } from 'react';
import { IconButton } from './button';
import { attempt } from './toast';

type MenuProps = { label: string; trigger?: ReactElement; align?: 'start' | 'end'; children: ReactNode };

/** Without a `trigger` it opens from a "more" button named `label`. A portal would put it beneath an open dialog. */
export function Menu({ label, trigger, align = 'end', children }: MenuProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger ref={button} asChild>
        {trigger ?? <IconButton label={label} icon={Ellipsis} />}
      </Dropdown.Trigger>
      <Dropdown.Content
        align={align}
        sideOffset={4}
        collisionPadding={8}
        // A dialog that an item opens gives focus back to whatever had it, so that must outlive the menu.
        onClickCapture={() => button.current?.focus()}
        className="floating max-h-(--radix-dropdown-menu-content-available-height) max-w-[calc(100vw-1rem)] min-w-44 overflow-y-auto p-1 outline-none"
      >
        {children}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}

const item =
  'flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 outline-none data-disabled:cursor-default data-disabled:opacity-50 data-highlighted:bg-hover';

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
    <Dropdown.Item
      disabled={disabled}
      onSelect={() => void attempt(onSelect)}
      className={clsx(item, danger && 'text-danger')}
    >
      {Icon && <Icon className={clsx(!danger && 'text-muted')} />}
      {children}
    </Dropdown.Item>
  );
}

type MenuChoicesProps = {
  value: string;
  onChange: (value: string) => unknown;
  choices: { value: string; label: ReactNode }[];
};

export function MenuChoices({ value, onChange, choices }: MenuChoicesProps): ReactNode {
  return (
    <Dropdown.RadioGroup value={value} onValueChange={(chosen) => void attempt(() => onChange(chosen))}>
      {choices.map((choice) => (
        <Dropdown.RadioItem key={choice.value} value={choice.value} className={item}>
          <Check className={clsx('text-accent-ink', choice.value !== value && 'invisible')} />
          {choice.label}
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}

export const MenuSeparator = (): ReactNode => <Dropdown.Separator className="-mx-1 my-1 border-t" />;
