'use client';

import { BadgeCheck, KeyRound, Plug, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Nav, type NavGroup } from './nav';

const groups: NavGroup[] = [
  {
    heading: 'Your account',
    links: [
      ['account', 'Profile', UserRound],
      ['account/connections', 'Connections', Plug],
      ['account/grants', 'Grants', BadgeCheck],
      ['account/tokens', 'API tokens', KeyRound],
    ],
  },
];

export const AccountNav = (): ReactNode => <Nav label="Account" groups={groups} />;
