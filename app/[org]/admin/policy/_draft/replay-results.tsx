'use client';

import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { DecisionBadge } from '@/app/_components/labels';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Replay, ReplayChange } from '@/lib/host/admin/policies/replay';
import { sentence } from '@/lib/host/policy/reasons';
import { allOf, formatNumber, plural } from '@/lib/platform/words';

function summary({ calls, unknown, changes }: Replay): string {
  if (calls === 0) return 'No calls have been made yet, so there is nothing to replay.';
  const changed = changes.length === 0 ? 'None' : formatNumber(changes.length);
  const doubt = unknown > 0 ? ` ${formatNumber(unknown)} unknown: the arguments were erased or are restricted.` : '';
  return `${changed} of ${plural(calls, 'recent call')} would be decided differently.${doubt}`;
}

/** Where both sides ask, each says what sets it apart from the other. */
function Decided({ as, other }: { as: ReplayChange['after']; other: ReplayChange['after'] }): ReactNode {
  let note = '';
  if (as.approvers.length > 0) note = `then ${allOf(as.approvers)}`;
  else if (as.outcome === 'ask' && other.approvers.length > 0) note = 'no second person';
  else if (as.outcome === 'ask' && other.outcome === 'ask') note = as.rememberable ? 'once in a chat' : 'every time';
  return (
    <span>
      <DecisionBadge decision={as.outcome} />
      <span className="block text-xs text-muted">{note}</span>
    </span>
  );
}

export function ReplayResults({ replay }: { replay: Replay }): ReactNode {
  const { href } = useViewer();
  const columns: Column<ReplayChange>[] = [
    {
      header: 'Call',
      className: 'sm:min-w-64',
      cell: ({ eventId, server, tool, member, client, at }) => (
        <>
          <Link href={href(`admin/audit?event=${eventId}`)} prefetch={false} className="link wrap-anywhere">
            <VisibleText text={tool ?? ''} /> on {server}
          </Link>
          <p className="text-xs text-muted wrap-anywhere">
            {member} · {client && `${client} · `}
            <Time value={at} />
          </p>
        </>
      ),
    },
    {
      header: 'Decision',
      cell: ({ before, after }) => (
        <span className="flex items-start gap-1.5">
          <Decided as={before} other={after} />
          <ArrowRight role="img" aria-label="becomes" className="mt-1 size-3.5 text-muted" />
          <Decided as={after} other={before} />
        </span>
      ),
    },
    {
      header: 'Why',
      secondary: true,
      cell: ({ after }) => <VisibleText text={after.reasons.map(sentence).join(' ')} />,
    },
  ];
  return (
    <Section title="Replay of recent calls" description={summary(replay)}>
      {replay.changes.length > 0 && (
        <Table
          label="Calls that would be decided differently"
          columns={columns}
          rows={replay.changes}
          rowKey={(change) => change.eventId}
          className="max-h-72"
        />
      )}
    </Section>
  );
}
