'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card, Section } from '@/app/_components/card';
import { CopyField } from '@/app/_components/copy';
import { Confirm, Dialog } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Loaded } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { LIVE, useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ScimStatus } from '@/lib/host/identity/scim/status';
import type { MadeScimToken, ScimTokenView } from '@/lib/host/identity/scim/tokens';
import { plural } from '@/lib/platform/words';

const ERROR_COLUMNS: Column<ScimStatus['errors'][number]>[] = [
  { header: 'When', className: 'whitespace-nowrap text-muted', cell: ({ at }) => <Time value={at} /> },
  {
    header: 'What went wrong',
    className: 'wrap-anywhere',
    cell: ({ request, problem }) => (
      <>
        {problem}
        <span className="block text-xs text-muted">{request}</span>
      </>
    ),
  },
];

function InUse({ status, onRevoke }: { status: ScimStatus; onRevoke: (token: ScimTokenView) => void }): ReactNode {
  const { can, href } = useViewer();
  const { baseUrl, tokens, members, groups, errors } = status;
  const columns: Column<ScimTokenView>[] = [
    { header: 'Token', className: 'wrap-anywhere', cell: ({ name, ending }) => `${name} (…${ending})` },
    { header: 'Last used', cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : 'Never') },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (token) =>
        can('owner') && (
          <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => onRevoke(token)}>
            Revoke
          </Button>
        ),
    },
  ];
  return (
    <>
      <p className="text-sm">
        It manages {plural(members, 'member')} and {plural(groups, 'group')}, which are marked SCIM under{' '}
        <Link className="link" href={href('admin/members')}>
          Members
        </Link>
        .
      </p>
      <CopyField label="SCIM address" value={baseUrl} />
      <Table label="SCIM tokens" columns={columns} rows={tokens} rowKey={({ id }) => id} />
      <Section title="Last errors" description={errors.length === 0 && 'None.'}>
        {errors.length > 0 && (
          <Table
            label="Last errors"
            columns={ERROR_COLUMNS}
            rows={errors}
            rowKey={(_, at) => `${at}`}
            className="max-h-72"
          />
        )}
      </Section>
    </>
  );
}

export function ScimCard(): ReactNode {
  const owner = useViewer().can('owner');
  const scim = useApi<ScimStatus>('scim', LIVE);
  const [creating, setCreating] = useState(false);
  const [made, setMade] = useState<MadeScimToken>();
  const [revoking, setRevoking] = useState<ScimTokenView>();

  async function create(values: Record<string, string>): Promise<void> {
    setMade(await api.post<MadeScimToken>('scim-tokens', values));
    await scim.reload();
  }

  return (
    <Card
      title="Provisioning (SCIM)"
      description="Your provider adds members, keeps their groups, and deactivates a leaver. It cannot give anyone a role."
      actions={owner && <Button onClick={() => setCreating(true)}>New SCIM token</Button>}
    >
      <Loaded query={scim}>
        {(status) =>
          status.tokens.length > 0 ? (
            <InUse status={status} onRevoke={setRevoking} />
          ) : (
            <p className="text-sm">Not set up. Someone removed at the provider keeps their session and tokens here.</p>
          )
        }
      </Loaded>
      <Confirm
        open={creating}
        title="New SCIM token"
        confirmLabel="Create token"
        onConfirm={create}
        onClose={() => setCreating(false)}
      >
        <Field name="name" label="Name" hint="What will use it, such as “Entra ID”.">
          <Input autoComplete="off" required />
        </Field>
      </Confirm>
      {made && !creating && (
        <Dialog
          title="Give these to your provider"
          description="The token cannot be shown again. It works until it is revoked, and opens nothing but SCIM."
          onClose={() => setMade(undefined)}
        >
          <Section title="Tenant or base URL">
            <CopyField label="Base URL" value={made.baseUrl} />
          </Section>
          <Section title="Secret or bearer token">
            <CopyField once label="SCIM token" value={made.token} />
          </Section>
          <Button onClick={() => setMade(undefined)}>Done</Button>
        </Dialog>
      )}
      {revoking && (
        <Confirm
          title={`Revoke ${revoking.name}?`}
          description="A provider that uses it can no longer add or deactivate anyone. Members and groups stay as they are."
          confirmLabel="Revoke token"
          danger
          onConfirm={() => api.delete(`scim-tokens/${revoking.id}`).then(scim.reload)}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Card>
  );
}
