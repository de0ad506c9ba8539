'use client';

import { Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/app/_components/button';
import { EmptyState } from '@/app/_components/loaded';
import { useViewer } from '@/app/_lib/use-viewer';

export function NoServers(): ReactNode {
  const { href } = useViewer();
  return (
    <EmptyState
      icon={Server}
      title="No server is in the policy yet"
      action={<ButtonLink href={href('admin/servers')}>Go to servers</ButtonLink>}
    >
      Add a server and allow some of its tools. Until then, the model can call nothing.
    </EmptyState>
  );
}
