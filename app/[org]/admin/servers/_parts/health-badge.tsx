import { CircleAlert, CircleCheck, KeyRound, Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import type { ServerSummary } from '@/lib/host/servers/views';

const looks = {
  ok: { label: 'Healthy', tone: 'ok', icon: CircleCheck },
  'needs-sign-in': { label: 'Needs sign-in', tone: 'warn', icon: KeyRound },
  failing: { label: 'Failing', tone: 'danger', icon: CircleAlert },
  paused: { label: 'Paused', tone: 'warn', icon: Pause },
} as const;

export function HealthBadge({ server }: { server: Pick<ServerSummary, 'health' | 'paused'> }): ReactNode {
  const { label, ...look } = looks[server.paused ? 'paused' : server.health];
  return <Badge {...look}>{label}</Badge>;
}
