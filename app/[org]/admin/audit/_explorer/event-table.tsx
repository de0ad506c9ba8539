import type { ReactNode } from 'react';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import type { EventView } from '@/lib/host/audit/find/view';
import { allOf } from '@/lib/platform/words';
import { OutcomeBadge } from '../_shared/outcome-badge';
import { Target } from '../_shared/target';
import { VerdictBadge } from '../_shared/verdicts';
import { actorAndClient, eventTitle, foreignSources } from '../_shared/wording';

type Props = { events: EventView[]; openId?: string; onOpen: (id: string) => void };

export function EventTable({ events, openId, onOpen }: Props): ReactNode {
  const columns: Column<EventView>[] = [
    { header: 'Time', secondary: 'lg', className: 'w-px text-muted', cell: ({ at }) => <Time value={at} exact /> },
    {
      header: 'Event',
      cell: (event) => (
        <>
          <button
            type="button"
            className="text-start font-medium xl:whitespace-nowrap"
            onClick={() => onOpen(event.id)}
          >
            {eventTitle(event)}
          </button>
          <div className="wrap-anywhere xl:hidden">
            <Target event={event} />
            <AfterReading event={event} />
            <p className="text-xs text-muted lg:hidden">
              {actorAndClient(event)} · <Time value={event.at} />
            </p>
          </div>
        </>
      ),
    },
    {
      header: 'On',
      secondary: 'xl',
      className: 'min-w-56 wrap-anywhere',
      cell: (event) => (
        <>
          <Target event={event} />
          <AfterReading event={event} />
        </>
      ),
    },
    { header: 'By', secondary: 'lg', className: 'min-w-44 text-muted wrap-anywhere', cell: actorAndClient },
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

function AfterReading({ event }: { event: EventView }): ReactNode {
  const sources = foreignSources(event);
  return sources.length > 0 && <p className="text-xs text-muted">After reading {allOf(sources)}</p>;
}
