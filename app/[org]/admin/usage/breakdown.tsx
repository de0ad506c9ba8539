'use client';

import type { ReactNode } from 'react';
import { EmptyState } from '@/app/_components/loaded';
import { Table } from '@/app/_components/table';
import { Tabs } from '@/app/_components/tabs';
import { useSearch } from '@/app/_lib/use-search';
import type { UsageReport } from '@/lib/host/models/usage/report';
import { formatNumber } from '@/lib/platform/words';
import { costColumn, countColumn, shareColumn } from './columns';
import { MemberTable } from './member-table';

const tabs = [
  { value: 'member', label: 'By member' },
  { value: 'model', label: 'By model' },
  { value: 'server', label: 'By server' },
  { value: 'client', label: 'By client' },
];

export function Breakdown({ report }: { report: UsageReport }): ReactNode {
  const [search, setSearch] = useSearch();
  const by = tabs.find(({ value }) => value === search.by)?.value ?? 'member';
  return (
    <Tabs label="Breakdown" tabs={tabs} value={by} onChange={(value) => setSearch({ by: value })}>
      {by === 'member' && <MemberTable report={report} />}
      {by === 'model' && <ModelTable report={report} />}
      {by === 'server' && <ServerTable report={report} />}
      {by === 'client' && <ClientTable report={report} />}
    </Tabs>
  );
}

function ClientTable({ report }: { report: UsageReport }): ReactNode {
  if (report.clients.length === 0) return <EmptyState title="No editor or agent made a call in this month" />;
  return (
    <Table
      label="Usage by client"
      rows={report.clients}
      rowKey={({ client }) => client}
      columns={[
        { header: 'Client', className: 'font-medium wrap-anywhere', cell: ({ client }) => client },
        { header: 'Members', align: 'end', cell: ({ members }) => formatNumber(members) },
        { header: 'Calls', align: 'end', cell: ({ calls }) => formatNumber(calls) },
      ]}
    />
  );
}

function ModelTable({ report }: { report: UsageReport }): ReactNode {
  if (report.models.length === 0) return <EmptyState title="No model was used in this month" />;
  return (
    <Table
      label="Usage by model"
      rows={report.models}
      rowKey={({ model }) => model}
      columns={[
        { header: 'Model', className: 'font-medium wrap-anywhere', cell: ({ model }) => model },
        report.total.cost > 0
          ? shareColumn('Share of cost', 'cost', report.total)
          : shareColumn('Share of requests', 'requests', report.total),
        countColumn('Requests', 'requests', false),
        countColumn('Input tokens', 'inputTokens'),
        countColumn('Of those, cached', 'cachedTokens'),
        countColumn('Output tokens', 'outputTokens'),
        costColumn(report.currency),
      ]}
    />
  );
}

function ServerTable({ report }: { report: UsageReport }): ReactNode {
  if (report.servers.length === 0) return <EmptyState title="No server was called in this month" />;
  return (
    <div className="flex flex-col gap-2">
      <Table
        label="Usage by server"
        rows={report.servers}
        rowKey={({ server }) => server}
        columns={[
          { header: 'Server', className: 'font-medium wrap-anywhere', cell: ({ server }) => server },
          shareColumn('Share of calls', 'calls', report.total),
          countColumn('Calls', 'calls', false),
          countColumn('Input tokens', 'inputTokens'),
          countColumn('Output tokens', 'outputTokens'),
          costColumn(report.currency),
        ]}
      />
      <p className="text-xs text-muted">
        A server has tokens and cost only when it borrows the model through sampling.
      </p>
    </div>
  );
}
