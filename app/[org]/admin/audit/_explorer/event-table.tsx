import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import type { EventView } from '@/lib/host/audit/find/view';
import { OutcomeBadge } from '../_shared/outcome-badge';
import { VerdictBadge } from '../_shared/verdicts';
import { actorName, eventTitle, foreignSources } from '../_shared/wording';

type Props = { events: EventView[]; openId?: string; onOpen: (id: string) => void };

export function EventTable({ events, openId, onOpen }: Props): ReactNode {
  const columns: Column<EventView>[] = [
    { header: 'Time', secondary: true, className: 'w-px text-muted', cell: ({ at }) => <Time value={at} exact /> },
    {
      header: 'Event',
      cell: (event) => (
        <>
          <button
            type="button"
            className="text-start font-medium md:whitespace-nowrap"
            onClick={() => onOpen(event.id)}
          >
            {eventTitle(event)}
          </button>
          <div className="wrap-anywhere md:hidden">
            <Target event={event} />
            <p className="text-xs text-muted">
              {actorName(event)} · <Time value={event.at} />
            </p>
          </div>
        </>
      ),
    },
    { header: 'On', secondary: true, className: 'wrap-anywhere', cell: (event) => <Target event={event} /> },
    {
      header: 'After reading',
      secondary: true,
      className: 'text-muted',
      cell: (event) => foreignSources(event).join(', '),
    },
    { header: 'By', secondary: true, className: 'text-muted', cell: actorName },
    {
      header: 'Result',
      className: 'w-px',
      cell: ({ verdict, outcome }) =>
        verdict ? <VerdictBadge verdict={verdict} /> : outcome && <OutcomeBadge outcome={outcome} />,
    },
  ];
  return (
    <Table
      label="Events"
      rows={events}
      rowKey={({ id }) => id}
      columns={columns}
      onRowClick={({ id }) => onOpen(id)}
      isSelected={({ id }) => id === openId}
    />
  );
}

export function Target({ event }: { event: EventView }): ReactNode {
  const { type, server, tool, subject, subjectEmail, policyRevision, restricted } = event;
  if (type.startsWith('model.')) return subject;
  if (!server && !tool) return subjectEmail ?? (policyRevision ? `Revision ${policyRevision}` : null);
  return (
    <span>
      {server}
      {server && tool && <span className="text-muted"> / </span>}
      {tool && (
        <span className="font-mono text-[0.92em]">
          <VisibleText text={tool} />
        </span>
      )}
      {restricted && (
        <Lock role="img" aria-hidden={false} aria-label="Restricted data" className="ms-1.5 inline size-3 text-muted" />
      )}
    </span>
  );
}
