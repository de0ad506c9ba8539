'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { Section } from '@/app/_components/card';
import { DataBadge, TrustBadge } from '@/app/_components/labels';
import { type Column, Table } from '@/app/_components/table';
import { useViewer } from '@/app/_lib/use-viewer';
import { compile, type ServerPolicy } from '@/lib/host/policy/compile';
import { useDraft } from '../_draft/context';
import { NoServers } from '../_parts/no-servers';

type Row = { slug: string; offers: number; server: ServerPolicy | undefined };

export function ServerAccess(): ReactNode {
  const { document, names } = useDraft();
  const { href } = useViewer();
  const { servers } = compile(document);
  const rows = names.servers.map(({ slug, tools }) => ({ slug, offers: tools.length, server: servers.get(slug) }));
  if (rows.length === 0) return <NoServers />;

  const columns: Column<Row>[] = [
    {
      header: 'Server',
      cell: ({ slug }) => (
        <Link href={href(`admin/servers/${slug}`)} prefetch={false} className="link font-medium">
          {slug}
        </Link>
      ),
    },
    {
      header: 'Trust',
      cell: ({ server }) => (server ? <TrustBadge trust={server.trust} /> : <Badge>Not in the policy</Badge>),
    },
    { header: 'Returns', secondary: true, cell: ({ server }) => server && <DataBadge data={server.data} /> },
    {
      header: 'May be sent',
      secondary: true,
      cell: ({ server }) => server && (server.trust === 'blocked' ? 'Nothing' : <DataBadge data={server.accepts} />),
    },
    { header: 'Who', secondary: true, cell: ({ server }) => server && (server.groups?.join(', ') ?? 'Everyone') },
    { header: 'Tools allowed', align: 'end', cell: ({ server, offers }) => `${server?.tools.size ?? 0} of ${offers}` },
  ];
  return (
    <Section title="Servers" description="Open a server to set its trust, its data and the tools that it may offer.">
      <Table label="Servers" columns={columns} rows={rows} rowKey={({ slug }) => slug} />
    </Section>
  );
}
