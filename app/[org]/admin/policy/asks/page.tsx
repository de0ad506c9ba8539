'use client';

import { Hand } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { EmptyState, Loaded } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { VisibleText } from '@/app/_components/visible-text';
import { withQuery } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { AskCount, AskingReason, Asks } from '@/lib/host/admin/policies/asks';
import { reasonLabel } from '@/lib/host/policy/reasons';
import { formatNumber, plural } from '@/lib/platform/words';
import { PeriodSelect, useDays } from '../../_parts/period-select';
import { Suggestion } from './suggestions';

/** How to make a reason ask less, and the page where that is done. Null is the server's own page. */
const ADVICE: Record<AskingReason, [text: string, page: string | null]> = {
  approval_exposed: ['Review its approval and destinations', null],
  approval_required: ['Review its destinations, or allow the safe cases by rule', null],
  approval_every_time: ['Check that the tool is really destructive', null],
  approvers: ['Use a rule to keep the second person for large cases', 'rules'],
  flow_not_cleared: ['Decide this flow in the grid', 'flows'],
  flow_entry_ask: ['Review this flow', 'flows'],
  rule_ask: ['Narrow the rule', 'rules'],
};

function approvalRate({ approved, declined }: AskCount): string {
  return approved + declined === 0 ? 'None answered' : `${Math.round((100 * approved) / (approved + declined))}%`;
}

export default function AsksPage(): ReactNode {
  const { href } = useViewer();
  const days = useDays('30');
  const asks = useApi<Asks>(withQuery('policy/asks', { days }));
  const columns: Column<AskCount>[] = [
    { header: 'Reason', className: 'font-medium', cell: ({ reason }) => reasonLabel(reason) },
    { header: 'Call', cell: ({ server, tool }) => (tool ? <VisibleText text={`${tool} on ${server}`} /> : server) },
    { header: 'Asked', align: 'end', cell: ({ asked }) => formatNumber(asked) },
    { header: 'Approved', align: 'end', cell: approvalRate },
    {
      header: 'To ask less',
      secondary: true,
      cell: ({ reason, server }) => {
        const [text, page] = ADVICE[reason];
        return (
          <Link
            href={href(page ? `admin/policy/${page}` : `admin/servers/${server}`)}
            prefetch={false}
            className="link"
          >
            {text}
          </Link>
        );
      },
    },
  ];

  return (
    <Section
      title="Which reasons ask most"
      description="People who are asked too often stop reading. A reason that asks a lot and is nearly always approved is worth narrowing."
      actions={<PeriodSelect days={days} />}
    >
      <Loaded query={asks} empty={<EmptyState icon={Hand} title="Nobody was asked in this period" />}>
        {({ items, calls, partial, suggestions }) => (
          <>
            {suggestions.map((suggestion) => (
              <Suggestion key={`${suggestion.server} ${suggestion.tool}`} suggestion={suggestion} />
            ))}
            <Table label="Reasons that asked" columns={columns} rows={items} rowKey={(_, index) => String(index)} />
            <p className="text-xs text-muted">
              From {partial && 'the latest '}
              {plural(calls, 'call')} that asked. A call with two reasons counts under both.
            </p>
          </>
        )}
      </Loaded>
    </Section>
  );
}
