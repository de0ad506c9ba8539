'use client';

import type { ReactNode } from 'react';
import { LinkTabs } from '@/app/_components/tabs';
import { useViewer } from '@/app/_lib/use-viewer';

export function AuditTabs(): ReactNode {
  const { href } = useViewer();
  const tabs = [
    { href: href('admin/audit'), label: 'Events' },
    { href: href('admin/audit/integrity'), label: 'Integrity' },
  ];
  return <LinkTabs label="Audit" tabs={tabs} />;
}
