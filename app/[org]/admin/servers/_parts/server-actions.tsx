'use client';

import { Pause, Pencil, Play, RefreshCw, ShieldAlert, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { ButtonLink } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Menu, MenuItem, MenuSeparator } from '@/app/_components/menu';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ServerView } from '@/lib/host/servers/views';
import { plural } from '@/lib/platform/words';
import { QuarantineDialog } from '../../security/incidents/quarantine-dialog';
import { EditServerDialog } from './edit-dialog';

export async function actOnServer(slug: string, action: 'refresh' | 'pause' | 'resume'): Promise<ServerView> {
  const server = await api.post<ServerView>(`servers/${slug}/${action}`);
  await refresh('');
  return server;
}

export function ServerActions({ server }: { server: ServerView }): ReactNode {
  const { can, href } = useViewer();
  const router = useRouter();
  const [dialog, setDialog] = useState<'edit' | 'quarantine' | 'remove'>();
  const { slug, name, paused } = server;
  const close = (): void => setDialog(undefined);
  const audit = <ButtonLink href={href(`admin/audit?server=${slug}`)}>Audit</ButtonLink>;
  if (!can('console:write')) return audit;

  async function check(): Promise<void> {
    const { health, lastError, toolCounts } = await actOnServer(slug, 'refresh');
    const listed = plural(toolCounts.allowed + toolCounts.changed + toolCounts.unlisted, 'tool');
    if (health === 'ok') toast(`${name} lists ${listed}`);
    else if (lastError?.inCalls) toast(`${name} lists ${listed}, but its last calls failed`, 'danger');
    else toast(`${name} could not be listed`, 'danger');
  }

  async function remove(): Promise<void> {
    await api.delete(`servers/${slug}`);
    toast(`Removed ${name}`);
    router.replace(href('admin/servers'));
  }

  return (
    <>
      {audit}
      <ActionButton icon={RefreshCw} action={check}>
        Refresh
      </ActionButton>
      <Menu label="Server actions">
        <MenuItem icon={Pencil} onSelect={() => setDialog('edit')}>
          Edit
        </MenuItem>
        <MenuItem icon={paused ? Play : Pause} onSelect={() => actOnServer(slug, paused ? 'resume' : 'pause')}>
          {paused ? 'Resume' : 'Pause'}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={ShieldAlert} danger onSelect={() => setDialog('quarantine')}>
          Quarantine
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => setDialog('remove')}>
          Remove
        </MenuItem>
      </Menu>
      {dialog === 'edit' && <EditServerDialog server={server} onClose={close} />}
      {dialog === 'quarantine' && <QuarantineDialog server={slug} onClose={close} />}
      <Confirm
        open={dialog === 'remove'}
        title={`Remove ${name}?`}
        description={`Its credentials go, with every policy entry, flow, rule and test that names it. Conversations and the audit stay, and the slug “${slug}” can never be used again. To stop it for a while, pause it instead.`}
        confirmLabel="Remove"
        danger
        onConfirm={remove}
        onClose={close}
      />
    </>
  );
}
