'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input, Select } from '@/app/_components/field';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { formatForInput } from '@/app/_lib/format';
import { useViewer } from '@/app/_lib/use-viewer';
import { DAY_MS } from '@/lib/platform/durations';
import { plural } from '@/lib/platform/words';
import { useServers } from '../../_parts/use-servers';

type Placed = { id: string; members: number; conversations: number };

function ServerField(): ReactNode {
  const servers = useServers().data?.items ?? [];
  return (
    <Field name="server" label="Server">
      <Select required defaultValue="">
        <option value="">Choose one</option>
        {servers.map(({ slug, name }) => (
          <option key={slug} value={slug}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function QuarantineDialog({ server, onClose }: { server?: string; onClose: () => void }): ReactNode {
  const { href } = useViewer();
  const router = useRouter();
  const [yesterday] = useState(() => formatForInput(new Date(Date.now() - DAY_MS)));

  async function place(values: Record<string, string>): Promise<void> {
    const since = new Date(values.since ?? '').toISOString();
    const placed = await api.post<Placed>('quarantines', { server: server ?? values.server, since });
    toast(`Stopped ${plural(placed.conversations, 'chat')} of ${plural(placed.members, 'member')}`);
    router.push(href(`admin/security/incidents/${placed.id}`));
  }

  return (
    <Confirm
      danger
      title={`Quarantine ${server ?? 'a server'}`}
      description="This pauses it at once. Every chat and client that has read it since the time below loses its cards and grants, and can no longer call any server, or be shared or copied."
      confirmLabel="Quarantine"
      onConfirm={place}
      onClose={onClose}
    >
      {!server && <ServerField />}
      <Field name="since" label="Unsafe since" hint="In your time zone. If in doubt, go earlier.">
        <Input required type="datetime-local" defaultValue={yesterday} />
      </Field>
    </Confirm>
  );
}
