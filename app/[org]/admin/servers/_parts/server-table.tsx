'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { DataBadge, TrustBadge } from '@/app/_components/labels';
import { type Column, Table } from '@/app/_components/table';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ServerSummary } from '@/lib/host/servers/views';
import { formatNumber } from '@/lib/platform/words';
import { HealthBadge } from './health-badge';

export function ServerTable({ servers }: { servers: ServerSummary[] }): ReactNode {
  const { href } = useViewer();
  const router = useRouter();
  const pageOf = ({ slug }: ServerSummary): string => href(`admin/servers/${slug}`);
  const columns: Column<ServerSummary>[] = [
    {
      header: 'Server',
      cell: (server) => (
        <div className="max-w-36 py-1 md:max-w-72">
          <Link href={pageOf(server)} prefetch={false} className="block truncate font-medium hover:underline">
            {server.name}
          </Link>
          <p className="truncate text-xs text-muted">{server.sample ? 'Fictional, and built in' : server.url}</p>
        </div>
      ),
    },
    { header: 'Health', cell: (server) => <HealthBadge server={server} /> },
    {
      header: 'Trust',
      secondary: true,
      cell: ({ trust }) => (trust ? <TrustBadge trust={trust} /> : <span className="text-muted">Not published</span>),
    },
    { header: 'Data', secondary: true, cell: ({ data }) => data && <DataBadge data={data} /> },
    { header: 'Tools', cell: (server) => <ToolCounts server={server} /> },
    { header: 'Protocol', secondary: true, className: 'whitespace-nowrap', cell: (server) => server.protocolVersion },
  ];
  return (
    <Table
      label="Servers"
      rows={servers}
      rowKey={({ slug }) => slug}
      columns={columns}
      onRowClick={(server) => router.push(pageOf(server))}
    />
  );
}

function ToolCounts({ server }: { server: ServerSummary }): ReactNode {
  const { allowed, changed, unlisted, missing } = server.toolCounts;
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 whitespace-nowrap tabular-nums">
      <span>
        {formatNumber(allowed + changed)} of {formatNumber(allowed + changed + unlisted)}
        <span className="max-md:sr-only"> allowed</span>
      </span>
      {changed > 0 && <Badge tone="warn">{formatNumber(changed)} changed</Badge>}
      {server.newTools.length > 0 && <Badge tone="accent">{formatNumber(server.newTools.length)} new</Badge>}
      {missing > 0 && <Badge>{formatNumber(missing)} missing</Badge>}
    </span>
  );
}
