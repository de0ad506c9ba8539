import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { Section } from '@/app/_components/card';
import { DataBadge, DecisionBadge, TrustBadge } from '@/app/_components/labels';
import { type Column, Table } from '@/app/_components/table';
import { VisibleText } from '@/app/_components/visible-text';
import type { ServerReach, ToolReach } from '@/lib/host/policy/reach';
import { sentence } from '@/lib/host/policy/reasons';
import { allOf } from '@/lib/platform/words';
import { EFFECT_WORDS } from '../_parts/wording';

const COLUMNS: Column<ToolReach>[] = [
  {
    header: 'Tool',
    className: 'w-1/4 min-w-30',
    cell: ({ name }) => (
      <span className="font-mono text-xs wrap-anywhere">
        <VisibleText text={name} />
      </span>
    ),
  },
  { header: 'Effect', secondary: true, className: 'w-28', cell: ({ effect }) => EFFECT_WORDS[effect].label },
  { header: 'Decision', className: 'w-24', cell: ({ outcome }) => <DecisionBadge decision={outcome} /> },
  {
    header: 'Why',
    cell: ({ outcome, reasons, rules }) => (
      <>
        <VisibleText
          text={reasons
            .filter((reason) => reason.outcome === outcome)
            .map(sentence)
            .join(' ')}
        />
        {outcome !== 'deny' && rules.length > 0 && (
          <p className="text-xs text-muted">Some calls differ, because of {allOf(rules)}.</p>
        )}
      </>
    ),
  },
];

export function ServerReachCard({ reach }: { reach: ServerReach }): ReactNode {
  const { server, trust, data, refusals, tools, closes } = reach;
  const notes = [
    ...refusals.map(sentence),
    ...(refusals.length === 0 && tools.length === 0 ? ['No tools are allowed.'] : []),
    ...(closes.length > 0 ? [`After a chat reads this, it cannot use ${allOf(closes)}.`] : []),
  ];
  return (
    <Section
      title={
        <span className="flex flex-wrap items-center gap-2">
          {server}
          <TrustBadge trust={trust} />
          <DataBadge data={data} />
          {refusals.length > 0 && <Badge tone="danger">Out of reach</Badge>}
        </span>
      }
      description={notes.join(' ')}
    >
      {tools.length > 0 && (
        <Table
          label={`Tools on ${server}`}
          columns={COLUMNS}
          rows={tools}
          rowKey={({ name }) => name}
          className="max-h-96"
        />
      )}
    </Section>
  );
}
