'use client';

import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { usePaged } from '@/app/_lib/use-paged';
import type { TokenView } from '@/lib/host/tokens/list';
import { NewTokenDialog } from './new-token-dialog';

export default function TokensPage(): ReactNode {
  const tokens = usePaged<TokenView>('my/tokens');
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<TokenView>();

  const columns: Column<TokenView>[] = [
    {
      header: 'Token',
      cell: ({ name, ending }) => (
        <>
          <span className="block font-medium wrap-anywhere">{name}</span>
          <span className="font-mono text-xs whitespace-nowrap text-muted">gate_…{ending}</span>
        </>
      ),
    },
    {
      header: 'Scopes',
      secondary: true,
      cell: ({ scopes }) => (
        <span className="flex flex-wrap gap-1">
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
        </span>
      ),
    },
    {
      header: 'Last used',
      secondary: true,
      className: 'text-muted',
      cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : 'Never'),
    },
    {
      header: 'Expires',
      className: 'text-muted',
      cell: ({ expiresAt }) =>
        new Date(expiresAt) < new Date() ? <Badge tone="warn">Expired</Badge> : <Time value={expiresAt} />,
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (token) => (
        <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
          Revoke
        </Button>
      ),
    },
  ];

  return (
    <Page
      title="API tokens"
      description={
        <>
          A token lets a script act as you, within its scopes. The{' '}
          <a className="link" href="/api/v1/openapi.json">
            OpenAPI document
          </a>{' '}
          lists every route.
        </>
      }
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New token
        </Button>
      }
    >
      <Loaded
        query={tokens}
        empty={
          <EmptyState icon={KeyRound} title="No tokens">
            Make one to use the API or the gatehouse command.
          </EmptyState>
        }
      >
        {(rows) => <Table label="Tokens" columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </Loaded>
      <LoadMore query={tokens} />
      {creating && <NewTokenDialog onCreated={tokens.reload} onClose={() => setCreating(false)} />}
      {revoking && (
        <Confirm
          title={`Revoke ${revoking.name}?`}
          description="Whatever uses it stops working at once."
          confirmLabel="Revoke token"
          danger
          onConfirm={() => api.delete(`my/tokens/${revoking.id}`).then(tokens.reload)}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Page>
  );
}
