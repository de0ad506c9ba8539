'use client';

import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input, SearchInput } from '@/app/_components/field';
import { type Column, Table } from '@/app/_components/table';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { MemberUsage, UsageReport } from '@/lib/host/models/usage/report';
import { plural } from '@/lib/platform/words';
import { BudgetMeter } from './budget-meter';
import { amountOf } from './budgets-card';
import { costColumn, countColumn } from './columns';
import { thisMonth } from './months';

const mostRows = 100;

export function MemberTable({ report: { members, budgets, currency, month } }: { report: UsageReport }): ReactNode {
  const canChange = useViewer().can('console:write');
  const [filter, setFilter] = useState('');
  const [editing, setEditing] = useState<MemberUsage>();
  const matches = members.filter(({ name, email }) =>
    `${name ?? ''} ${email}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );

  const budgetColumn: Column<MemberUsage> = {
    header: 'Budget',
    className: 'md:w-64',
    cell: (member) => (
      <div className="flex items-center gap-2">
        <div className="flex-1">
          <BudgetMeter
            label={`Budget of ${member.email}`}
            used={member.cost}
            budget={member.budget ?? budgets.member}
            currency={currency}
          />
        </div>
        {canChange && (
          <IconButton label={`Set a budget for ${member.email}`} icon={Pencil} onClick={() => setEditing(member)} />
        )}
      </div>
    ),
  };

  return (
    <div className="flex flex-col gap-3">
      {members.length > 10 && (
        <SearchInput
          label="Find a member"
          className="max-w-xs"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <Table
        label="Usage by member"
        rows={matches.slice(0, mostRows)}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Member',
            className: 'wrap-anywhere',
            cell: ({ name, email }) => (
              <>
                <div className="font-medium max-md:w-28 max-md:truncate">{name ?? email}</div>
                {name && <div className="text-xs text-muted max-md:hidden">{email}</div>}
              </>
            ),
          },
          countColumn('Input tokens', 'inputTokens'),
          countColumn('Output tokens', 'outputTokens'),
          countColumn('Calls', 'calls'),
          costColumn(currency),
          ...(month === thisMonth() ? [budgetColumn] : []),
        ]}
      />
      {matches.length === 0 && <p className="text-sm text-muted">No member matches.</p>}
      {matches.length > mostRows && (
        <p className="text-xs text-muted">
          The {mostRows} highest of {plural(matches.length, 'member')}. Search for any other.
        </p>
      )}
      {editing && (
        <Confirm
          title={`Budget for ${editing.name ?? editing.email}`}
          confirmLabel="Save"
          onConfirm={({ budget }) =>
            api.put(`members/${editing.id}/budget`, { budget: amountOf(budget) }).then(() => refresh('usage'))
          }
          onClose={() => setEditing(undefined)}
        >
          <Field
            name="budget"
            label={`Each month, in ${currency}`}
            hint="Leave it empty for the budget that all members have."
          >
            <Input
              type="number"
              min={0}
              step="any"
              placeholder={String(budgets.member ?? 'No limit')}
              defaultValue={editing.budget ?? ''}
            />
          </Field>
        </Confirm>
      )}
    </div>
  );
}
