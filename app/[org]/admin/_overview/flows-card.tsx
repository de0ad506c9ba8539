'use client';

import { Waypoints } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Select } from '@/app/_components/field';
import { EmptyState } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { Tabs } from '@/app/_components/tabs';
import { withQuery } from '@/app/_lib/api';
import { useSearch } from '@/app/_lib/use-search';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Flow, Overview } from '@/lib/host/audit/flows/overview';
import { CALL_VERDICTS, type CallVerdict, CLIENT_NODE, totalOf } from '@/lib/host/audit/flows/verdict';
import { formatNumber } from '@/lib/platform/words';
import { VERDICTS } from '../audit/_shared/verdicts';
import { FlowMap } from './flow-map';
import { byImportance, byName } from './layout-flows';

const VIEWS = [
  { value: 'map', label: 'Map' },
  { value: 'table', label: 'Table' },
];

export function FlowsCard({ overview: { flows: all, from } }: { overview: Overview }): ReactNode {
  const { href } = useViewer();
  const [{ view, server = '' }, setSearch] = useSearch();
  const servers = [...new Set([server, ...all.flatMap(({ source, target }) => [source, target])])]
    .filter(Boolean)
    .sort(byName);
  const flows = all
    .filter(({ source, target }) => !server || source === server || target === server)
    .sort(byImportance);
  const callsOf = ({ source, target }: Flow, outcome?: CallVerdict): string => {
    const origin = source.startsWith(CLIENT_NODE) ? { client: source.slice(CLIENT_NODE.length) } : { source };
    return href(withQuery('admin/audit', { type: 'call.decided', ...origin, server: target, outcome, from }));
  };

  return (
    <Card
      title="Flows between servers"
      description="Calls to one server made after the conversation had read another, and the calls of each MCP client. Open a flow to see its calls."
      actions={
        servers.length > 0 && (
          <Select aria-label="Server" value={server} onChange={({ target }) => setSearch({ server: target.value })}>
            <option value="">All servers</option>
            {servers.map((slug) => (
              <option key={slug}>{slug}</option>
            ))}
          </Select>
        )
      }
    >
      {flows.length === 0 ? (
        <EmptyState icon={Waypoints} title="No flows in this period">
          A flow appears when a conversation reads from one server and then calls another. Try a longer period.
        </EmptyState>
      ) : (
        <Tabs
          label="View"
          tabs={VIEWS}
          value={view === 'table' ? 'table' : 'map'}
          onChange={(value) => setSearch({ view: value })}
        >
          {view === 'table' ? (
            <FlowTable flows={flows} callsOf={callsOf} />
          ) : (
            <FlowMap
              flows={flows}
              callsOf={callsOf}
              picked={server}
              onPick={(slug) => setSearch({ server: slug === server ? null : slug })}
            />
          )}
        </Tabs>
      )}
    </Card>
  );
}

type FlowTableProps = { flows: Flow[]; callsOf: (flow: Flow, outcome?: CallVerdict) => string };

function FlowTable({ flows, callsOf }: FlowTableProps): ReactNode {
  const countColumn = (verdict?: CallVerdict): Column<Flow> => ({
    header: verdict ? VERDICTS[verdict].label : 'Calls',
    align: 'end',
    cell: (flow) => {
      const count = verdict ? flow.counts[verdict] : totalOf(flow.counts);
      if (count === 0) return <span className="text-muted">0</span>;
      return (
        <Link
          prefetch={false}
          className="link inline-block min-w-6"
          href={callsOf(flow, verdict)}
          aria-label={`${verdict ? `${count} ${verdict}` : count} from ${flow.source} to ${flow.target}`}
        >
          {formatNumber(count)}
        </Link>
      );
    },
  });
  const columns: Column<Flow>[] = [
    { header: 'After reading', cell: ({ source }) => source },
    { header: 'Called', cell: ({ target }) => target },
    ...CALL_VERDICTS.map(countColumn),
    countColumn(),
  ];
  return (
    <Table
      label="Flows"
      rows={flows}
      rowKey={({ source, target }) => `${source} ${target}`}
      columns={columns}
      className="max-h-[44rem]"
    />
  );
}
