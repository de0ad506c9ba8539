'use client';

import { Building2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { NavLink } from '@/app/_components/shell/nav';

export function OperatorNav(): ReactNode {
  return (
    <nav aria-label="Operator" className="px-2">
      <NavLink href="/operator" icon={Building2} current>
        Organisations
      </NavLink>
    </nav>
  );
}
