'use client';

import clsx from 'clsx';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type KeyboardEvent, type ReactNode, useId } from 'react';

const bar = 'flex shrink-0 flex-wrap gap-x-5 shadow-[inset_0_-1px_var(--color-line)]';
const tabClass = (current: boolean): string =>
  clsx(
    'flex h-9 items-center gap-1.5 border-b-2 text-sm font-medium whitespace-nowrap -outline-offset-2',
    current ? 'border-accent text-ink' : 'border-transparent text-muted hover:text-ink',
  );

/** The longest of these addresses that the present page is at or under. */
export function useCurrentHref(hrefs: string[]): string | undefined {
  const path = `${usePathname()}/`;
  return hrefs.filter((href) => path.startsWith(`${href}/`)).sort((a, b) => b.length - a.length)[0];
}

/** Tabs that are pages. */
export function LinkTabs({ label, tabs }: { label: string; tabs: { href: string; label: ReactNode }[] }): ReactNode {
  const current = useCurrentHref(tabs.map(({ href }) => href));
  return (
    <nav aria-label={label} className={bar}>
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          aria-current={href === current ? 'page' : undefined}
          className={tabClass(href === current)}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

type TabsProps<Value> = {
  label: string;
  tabs: { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  /** The chosen tab's panel. */
  children: ReactNode;
};

export function Tabs<Value extends string>({ label, tabs, value, onChange, children }: TabsProps<Value>): ReactNode {
  const id = useId();

  function move(event: KeyboardEvent, from: number): void {
    const to = { ArrowLeft: from - 1, ArrowRight: (from + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.value);
    document.getElementById(`${id}-${tab.value}`)?.focus();
  }

  return (
    <div className="flex min-w-0 flex-col gap-4">
      <div role="tablist" aria-label={label} className={bar}>
        {tabs.map((tab, index) => (
          <button
            key={tab.value}
            id={`${id}-${tab.value}`}
            type="button"
            role="tab"
            aria-selected={tab.value === value}
            aria-controls={id}
            tabIndex={tab.value === value ? 0 : -1}
            className={tabClass(tab.value === value)}
            onClick={() => onChange(tab.value)}
            onKeyDown={(event) => move(event, index)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div id={id} role="tabpanel" aria-labelledby={`${id}-${value}`} className="flex flex-col gap-4">
        {children}
      </div>
    </div>
  );
}
