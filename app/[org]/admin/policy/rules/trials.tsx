'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { EmptyState, Loaded } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { TrialResult } from '@/lib/host/admin/policies/trials';
import { kindInWords } from '@/lib/host/policy/detectors';
import { formatNumber } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';

const WAS: Record<string, string> = { allow: 'ran unasked', ask: 'asked', deny: 'was blocked' };
const WOULD_HAVE: Record<string, string> = {
  allow: 'run unasked',
  ask: 'asked',
  deny: 'been blocked',
  warn: 'warned',
  redact: 'been redacted',
  block: 'been blocked',
};
const MOST_NAMED = 3;

function nameOf(trial: string): string {
  const [, kind, name = ''] = /^(\w+):(.*)/s.exec(trial) ?? [];
  if (kind === 'detector') return `The detector for ${kindInWords(name)}`;
  return kind === 'flow' ? `The flow from ${name.replace('>', ' to ')}` : `The rule “${name}”`;
}

function effectOf({ was, observed }: TrialResult): string {
  if (was === null) return `A message, file or result would have ${WOULD_HAVE[observed]}`;
  return was === observed
    ? 'It applies, with the same outcome'
    : `A call that ${WAS[was]} would have ${WOULD_HAVE[observed]}`;
}

function People({ members }: TrialResult): ReactNode {
  const all = members.map(({ email, count }) => `${email ?? 'A former member'} (${formatNumber(count)})`);
  if (all.length <= MOST_NAMED) return all.join(', ');
  return (
    <details>
      <summary className="cursor-pointer">{`${all.slice(0, MOST_NAMED).join(', ')} and ${formatNumber(all.length - MOST_NAMED)} more`}</summary>
      {all.slice(MOST_NAMED).join(', ')}
    </details>
  );
}

export function Trials(): ReactNode {
  const { href } = useViewer();
  const { rules = [], flows = [], detectors = [] } = useDraft().published.document;
  const trials = useApi<{ items: TrialResult[] }>('policy/trials');
  if (![...rules, ...flows, ...detectors].some(({ observe }) => observe)) return null;
  const columns: Column<TrialResult>[] = [
    { header: 'Entry', className: 'font-medium', cell: ({ trial }) => nameOf(trial) },
    {
      header: 'If enforced',
      cell: (row) => (
        <Link href={href(`admin/audit?event=${row.latestEvent}`)} prefetch={false} className="link">
          {effectOf(row)}
        </Link>
      ),
    },
    { header: 'Times', align: 'end', cell: ({ count }) => formatNumber(count) },
    { header: 'To whom', className: 'wrap-anywhere', cell: (row) => <People {...row} /> },
  ];
  return (
    <Section
      title="On trial"
      description="What the rules, flows and detectors that are only observed would have done in the last 30 days."
    >
      <Loaded query={trials} empty={<EmptyState title="None has applied yet" />}>
        {({ items }) => <Table label="On trial" columns={columns} rows={items} rowKey={(_, index) => String(index)} />}
      </Loaded>
    </Section>
  );
}
