'use client';

import { Building2, ChevronsUpDown, LogOut, UserRound } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { forgetDrafts } from '@/app/_lib/drafts';
import { signOut } from '@/app/_lib/sign-in';
import { useViewer } from '@/app/_lib/use-viewer';
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '../menu';

const themes = [
  { value: 'system', label: 'System theme' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
];

function ThemeChoices(): ReactNode {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme ?? 'system');
  function choose(chosen: string): void {
    setTheme(chosen);
    document.documentElement.dataset.theme = chosen;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP
    document.cookie = `theme=${chosen}; path=/; max-age=31536000; samesite=lax`;
  }
  return <MenuChoices value={theme} onChange={choose} choices={themes} />;
}

export function MemberMenu(): ReactNode {
  const { org, member, operator, href } = useViewer();
  const router = useRouter();
  const name = member.name || member.email;

  async function leave(): Promise<void> {
    forgetDrafts();
    await signOut(org.slug);
  }

  const trigger = (
    <button
      type="button"
      className="flex h-10 w-full items-center gap-2 rounded-md px-1.5 text-start text-sm hover:bg-hover"
    >
      <span
        aria-hidden="true"
        className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent-ink uppercase"
      >
        {[...name][0]}
      </span>
      <span className="sr-only">Account menu:</span>
      <span className="flex-1 truncate font-medium">{name}</span>
      <ChevronsUpDown className="size-3.5 text-muted" />
    </button>
  );

  return (
    <Menu label="Account menu" trigger={trigger} align="start">
      <MenuItem icon={UserRound} onSelect={() => router.push(href('account'))}>
        Your account
      </MenuItem>
      {operator && (
        <MenuItem icon={Building2} onSelect={() => router.push('/operator')}>
          Organisations
        </MenuItem>
      )}
      <MenuSeparator />
      <ThemeChoices />
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={leave}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
