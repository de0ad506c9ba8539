'use client';

import { Users } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { EmptyState, Loaded } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { api, withQuery } from '@/app/_lib/api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { GroupView } from '@/lib/host/identity/groups/list';
import { plural } from '@/lib/platform/words';
import { useGroups } from './use-groups';
import { useSso } from './use-sso';

export function GroupList({ onChanged }: { onChanged: () => unknown }): ReactNode {
  const { can, href } = useViewer();
  const groups = useGroups();
  const { mappedGroups } = useSso();
  const [creating, setCreating] = useState(false);
  const [deleting, setDeleting] = useState<GroupView>();
  const editable = can('console:write');

  const columns: Column<GroupView>[] = [
    {
      header: 'Group',
      className: 'font-medium wrap-anywhere',
      cell: ({ name, scimName }) => (
        <>
          {name} {scimName ? <Badge>SCIM</Badge> : mappedGroups.includes(name) && <Badge>Set by the provider</Badge>}
          {scimName && scimName.toLowerCase() !== name && (
            <span className="block font-normal text-muted">Called {scimName} at the provider</span>
          )}
        </>
      ),
    },
    {
      header: 'Members',
      cell: ({ name, members }) => (
        <Link className="link" href={href(withQuery('admin/members', { group: name }))}>
          {plural(members, 'member')}
        </Link>
      ),
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (group) =>
        editable && (
          <Button size="sm" aria-label={`Delete ${group.name}`} onClick={() => setDeleting(group)}>
            Delete
          </Button>
        ),
    },
  ];

  return (
    <>
      {editable && (
        <Button className="self-start" onClick={() => setCreating(true)}>
          New group
        </Button>
      )}
      <Loaded
        query={groups}
        empty={
          <EmptyState icon={Users} title="No groups">
            The policy uses groups to say who may use a server or tool, and who must approve a call.
          </EmptyState>
        }
      >
        {({ items }) => <Table label="Groups" columns={columns} rows={items} rowKey={({ name }) => name} />}
      </Loaded>
      <Confirm
        open={creating}
        title="New group"
        confirmLabel="Create group"
        onConfirm={(values) => api.post('groups', values).then(onChanged)}
        onClose={() => setCreating(false)}
      >
        <Field name="name" label="Name" hint="As the policy will name it, such as finance. It is stored in lower case.">
          <Input autoComplete="off" autoCapitalize="none" required />
        </Field>
      </Confirm>
      {deleting && (
        <Confirm
          title={`Delete ${deleting.name}?`}
          description={`It has ${plural(deleting.members, 'member')}. Their accounts are kept.`}
          confirmLabel="Delete group"
          danger
          onConfirm={() => api.delete(`groups/${encodeURIComponent(deleting.name)}`).then(onChanged)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </>
  );
}
