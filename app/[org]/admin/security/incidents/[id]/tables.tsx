import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/app/_components/badge';
import { Section } from '@/app/_components/card';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { useViewer } from '@/app/_lib/use-viewer';
import type { LaterCall } from '@/lib/host/admin/incidents/later-calls';
import type { Reader } from '@/lib/host/admin/incidents/readers';
import type { IncidentReport, Reached } from '@/lib/host/admin/incidents/report';
import { formatNumber } from '@/lib/platform/words';
import { VerdictBadge } from '../../../audit/_shared/verdicts';

const WARNINGS: Record<LaterCall['warnings'][number], string> = {
  destination_from_content: 'Address from a result',
  destination_outside: 'Outside address',
  not_requested: 'Not requested',
  already_sent: 'Sent before',
  detected: 'A detector matched',
};

const UNREAD: Record<LaterCall['content'], string> = { open: '', none: '', restricted: 'Restricted', gone: 'Erased' };

const reachedColumns: Column<Reached>[] = [
  { header: 'Destination', className: 'wrap-anywhere', cell: ({ destination }) => <VisibleText text={destination} /> },
  { header: 'Calls', align: 'end', cell: ({ calls }) => formatNumber(calls) },
  { header: 'With warnings', align: 'end', cell: ({ warned }) => formatNumber(warned) },
];

function Part<Row>({
  title,
  none,
  rows,
  columns,
}: {
  title: string;
  none: string;
  rows: Row[];
  columns: Column<Row>[];
}): ReactNode {
  return (
    <Section title={title} description={rows.length === 0 && none}>
      {rows.length > 0 && (
        <Table
          label={title}
          columns={columns}
          rows={rows}
          rowKey={(_, index) => String(index)}
          className="max-h-[28rem]"
        />
      )}
    </Section>
  );
}

export function IncidentTables({ report }: { report: IncidentReport }): ReactNode {
  const { href } = useViewer();
  const trace = (path: string, label: ReactNode): ReactNode => (
    <Link className="link" href={href(`admin/audit/trace/${path}`)}>
      {label}
    </Link>
  );
  const callColumns: Column<LaterCall>[] = [
    {
      header: 'Call',
      className: 'wrap-anywhere',
      cell: ({ conversationId, callId, server, tool, warnings }) => (
        <div className="flex flex-wrap items-center gap-1">
          {trace(`${conversationId}?call=${callId}`, <VisibleText text={`${tool} on ${server}`} />)}
          {warnings.map((code) => (
            <Badge key={code} tone="warn">
              {WARNINGS[code]}
            </Badge>
          ))}
        </div>
      ),
    },
    {
      header: 'To',
      className: 'wrap-anywhere',
      secondary: true,
      cell: ({ destinations, content }) => <VisibleText text={destinations.join(', ') || UNREAD[content]} />,
    },
    { header: 'Member', secondary: true, className: 'wrap-anywhere', cell: ({ email }) => email },
    { header: 'When', secondary: 'lg', cell: ({ at }) => <Time value={at} /> },
    { header: 'Outcome', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  ];
  const readerColumns: Column<Reader>[] = [
    { header: 'Member', className: 'wrap-anywhere', cell: ({ email }) => email },
    { header: 'In', cell: ({ conversationId, client }) => trace(conversationId, client ? 'An MCP client' : 'A chat') },
    { header: 'First read', secondary: true, cell: ({ firstReadAt }) => <Time value={firstReadAt} exact /> },
    { header: 'Reads', align: 'end', cell: ({ reads }) => formatNumber(reads) },
  ];
  return (
    <>
      <Part title="What left afterwards" none="Nothing." rows={report.destinations} columns={reachedColumns} />
      <Part title="What they did next" none="They made no call afterwards." rows={report.calls} columns={callColumns} />
      <Part title="Who read it" none="Nobody has read it since then." rows={report.readers} columns={readerColumns} />
    </>
  );
}
