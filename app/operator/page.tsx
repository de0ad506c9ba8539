'use client';

import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { usePaged } from '@/app/_lib/use-paged';
import { usePanel } from '@/app/_lib/use-panel';
import type { OrgSummary } from '@/lib/host/admin/orgs/operator/view';
import { formatNumber } from '@/lib/platform/words';
import { NewOrgDialog } from './new-org-dialog';
import { OrgPanel } from './org-panel';

export default function OperatorPage(): ReactNode {
  const orgs = usePaged<OrgSummary>('/api/v1/orgs');
  const [shown, show] = usePanel('org');
  const [creating, setCreating] = useState(false);
  const open = orgs.data?.find(({ slug }) => slug === shown);

  const columns: Column<OrgSummary>[] = [
    {
      header: 'Organisation',
      cell: ({ slug, name }) => (
        <>
          <button type="button" className="block text-start font-medium wrap-anywhere" onClick={() => show(slug)}>
            {name}
          </button>
          <span className="text-muted wrap-anywhere">/{slug}</span>
        </>
      ),
    },
    {
      header: 'Status',
      cell: ({ suspended, joined }) =>
        suspended ? (
          <Badge tone="warn">Suspended</Badge>
        ) : (
          <Badge tone={joined ? 'ok' : 'accent'}>{joined ? 'Active' : 'Invited'}</Badge>
        ),
    },
    {
      header: 'Private addresses',
      secondary: true,
      className: 'text-muted',
      cell: ({ egressAllow }) => egressAllow.join(', ') || 'None',
    },
    { header: 'Members', align: 'end', cell: ({ members }) => formatNumber(members) },
    {
      header: 'Created',
      secondary: true,
      className: 'text-muted',
      cell: ({ createdAt }) => <Time value={createdAt} />,
    },
  ];

  return (
    <Page
      title="Organisations"
      description="Every organisation on this Gatehouse. Their members, conversations and audit are not shown here."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New organisation
        </Button>
      }
    >
      <Loaded query={orgs}>
        {(rows) => (
          <Table
            label="Organisations"
            columns={columns}
            rows={rows}
            rowKey={({ slug }) => slug}
            onRowClick={({ slug }) => show(slug)}
          />
        )}
      </Loaded>
      <LoadMore query={orgs} />
      {creating && <NewOrgDialog onCreated={orgs.reload} onClose={() => setCreating(false)} />}
      {open && <OrgPanel org={open} onChanged={orgs.reload} onClose={() => show(null)} />}
    </Page>
  );
}
