import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { Disclosure } from '@/app/_components/disclosure';
import { type Column, Table } from '@/app/_components/table';
import type { Role } from '@/lib/host/base/access/actor';
import type { CheckedList, NewRow } from '@/lib/host/identity/members/check-list';
import { allOf, formatNumber, plural } from '@/lib/platform/words';
import { LeftOut } from './left-out';
import { ROLE_LABELS } from './roles';

const COLUMNS: Column<NewRow>[] = [
  { header: 'Address', className: 'wrap-anywhere', cell: ({ email }) => email },
  { header: 'Name', secondary: true, cell: ({ name }) => name },
  { header: 'Role', cell: ({ role }) => ROLE_LABELS[role].name },
  { header: 'Groups', cell: ({ groups }) => groups.join(', ') },
];

export function ImportPreview({ list: { invite, bad, skipped, ignoredColumns } }: { list: CheckedList }): ReactNode {
  const roles = (Object.keys(ROLE_LABELS) as Role[]).flatMap((role) => {
    const { length } = invite.filter((row) => row.role === role);
    return length > 0 ? plural(length, role) : [];
  });
  const ignored = ignoredColumns.length > 0 ? ` Columns that are not read: ${ignoredColumns.join(', ')}.` : '';
  return (
    <>
      {bad.length > 0 && (
        <Section title={plural(bad.length, 'bad row')} description="Go back to correct them, or carry on without them.">
          <LeftOut label="Bad rows" rows={bad} />
        </Section>
      )}
      <Section title="To invite" description={`${allOf(roles) || 'Nobody'}.${ignored}`}>
        {invite.length > 0 && (
          <Table label="To invite" columns={COLUMNS} rows={invite} rowKey={({ email }) => email} className="max-h-56" />
        )}
      </Section>
      {skipped.length > 0 && (
        <Disclosure summary={`Left as they are (${formatNumber(skipped.length)})`} open={invite.length === 0}>
          <LeftOut label="Left as they are" rows={skipped} />
        </Disclosure>
      )}
    </>
  );
}
