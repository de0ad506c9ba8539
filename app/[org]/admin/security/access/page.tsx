'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card, Section } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input, SearchInput } from '@/app/_components/field';
import { Loaded } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Access, AccessReview } from '@/lib/host/audit/access/review';
import { formatNumber } from '@/lib/platform/words';
import { DownloadLink } from '../../_parts/download-link';
import { ChangeList } from './changes';

const MOST_PEOPLE = 200;

const accessColumns: Column<Access>[] = [
  {
    header: 'Servers',
    secondary: true,
    cell: ({ servers, restricted }) =>
      servers.map((slug) => (restricted.includes(slug) ? `${slug} (restricted)` : slug)).join(', ') || 'None',
  },
  { header: 'Tools', align: 'end', cell: ({ tools }) => formatNumber(tools) },
  { header: 'Writes', align: 'end', secondary: true, cell: ({ writes }) => formatNumber(writes) },
  { header: 'Unasked writes', align: 'end', cell: ({ unaskedWrites }) => formatNumber(unaskedWrites) },
];

const groupColumns: Column<AccessReview['groups'][number]>[] = [
  { header: 'Group', className: 'wrap-anywhere', cell: ({ name }) => name ?? 'In no group' },
  { header: 'Members', align: 'end', cell: ({ members }) => formatNumber(members) },
  ...accessColumns,
];

const peopleColumns: Column<AccessReview['people'][number]>[] = [
  { header: 'Member', className: 'wrap-anywhere', cell: ({ email }) => email },
  { header: 'Role and groups', secondary: true, cell: ({ role, groups }) => [role, ...groups].join(', ') },
  ...accessColumns,
];

function People({ people }: Pick<AccessReview, 'people'>): ReactNode {
  const [typed, setTyped] = useState('');
  const wanted = typed.trim().toLowerCase();
  const found = people.filter(({ email, role, groups }) =>
    [email, role, ...groups].some((text) => text.includes(wanted)),
  );
  return (
    <Section
      title="People"
      description={
        found.length > MOST_PEOPLE &&
        `The first ${MOST_PEOPLE} of ${formatNumber(found.length)}. Search for the others.`
      }
      actions={
        <SearchInput label="Address, role or group" value={typed} onChange={({ target }) => setTyped(target.value)} />
      }
    >
      <Table label="People" columns={peopleColumns} rows={found.slice(0, MOST_PEOPLE)} rowKey={({ id }) => id} />
    </Section>
  );
}

export default function AccessReviewPage(): ReactNode {
  // What is signed must be what was read, so it does not change by itself.
  const query = useApi<AccessReview>('access-review', { revalidateOnFocus: false });
  const maySign = useViewer().can('audit:restricted');
  const [signing, setSigning] = useState(false);
  return (
    <Loaded query={query}>
      {({ last, changes, groups, people, digest, revision }) => (
        <>
          <Card
            title={last ? 'Since the last review' : 'No review has been signed off yet'}
            description={
              last && (
                <>
                  {last.signedBy} signed it off <Time value={last.createdAt} />. {last.note}
                </>
              )
            }
            actions={
              <>
                <DownloadLink path="audit/access.csv">Every tool, as CSV</DownloadLink>
                {maySign && <Button onClick={() => setSigning(true)}>Sign off…</Button>}
              </>
            }
          >
            {changes && <ChangeList changes={changes} />}
          </Card>
          <Section title="Groups" description="What someone in that group alone can reach.">
            <Table label="Groups" columns={groupColumns} rows={groups} rowKey={({ name }) => name ?? ''} />
          </Section>
          <People people={people} />
          <Confirm
            open={signing}
            title="Sign off this review?"
            description={`The sealed record will say that you reviewed these people under revision ${revision} of the policy.`}
            confirmLabel="Sign off"
            onConfirm={({ note }) => api.post('access-review/sign-offs', { digest, note })}
            onClose={() => {
              setSigning(false);
              // Also after a refusal, which asks them to read it again.
              void query.reload();
            }}
          >
            <Field name="note" label="Note" optional>
              <Input />
            </Field>
          </Confirm>
        </>
      )}
    </Loaded>
  );
}
