'use client';

import { type ReactNode, useState } from 'react';
import { Dialog } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Notice } from '@/app/_components/notice';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import type { ServerView } from '@/lib/host/servers/views';
import { editableAuth, ServerAuthFields } from './auth/server-auth-fields';

export function EditServerDialog({ server, onClose }: { server: ServerView; onClose: () => void }): ReactNode {
  const [url, setUrl] = useState(server.url);
  const [auth, setAuth] = useState(() => editableAuth(server.auth));
  const moved = url.trim() !== server.url;

  async function save({ name }: Record<string, string>): Promise<void> {
    await api.patch(`servers/${server.slug}`, { name, url, auth });
    await refresh('');
    toast('Server saved');
    onClose();
  }

  return (
    <Dialog title={`Edit ${server.name}`} onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <Field name="name" label="Name">
          <Input autoComplete="off" defaultValue={server.name} />
        </Field>
        <Field name="url" label="URL">
          <Input
            required
            inputMode="url"
            spellCheck={false}
            value={url}
            onChange={(event) => setUrl(event.target.value)}
          />
        </Field>
        {moved && (
          <Notice tone="warn" title="A new URL is treated as a new server">
            Its saved secrets and members’ connected accounts are dropped, and its tools are suspended until you review
            them again.
          </Notice>
        )}
        <ServerAuthFields value={auth} onChange={setAuth} saved={moved ? undefined : server.auth} />
      </Form>
    </Dialog>
  );
}
