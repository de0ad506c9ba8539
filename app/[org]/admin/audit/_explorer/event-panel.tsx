'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { Details, Section } from '@/app/_components/card';
import { CopyButton } from '@/app/_components/copy';
import { SidePanel } from '@/app/_components/dialog';
import { Loaded } from '@/app/_components/loaded';
import { Time } from '@/app/_components/time';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { EventDetail } from '@/lib/host/audit/find/get';
import { formatNumber } from '@/lib/platform/words';
import { OutcomeBadge } from '../_shared/outcome-badge';
import { Target } from '../_shared/target';
import { eventTitle, inWords } from '../_shared/wording';
import { ActorLink } from './actor-link';
import { CallDetail } from './call-detail';
import { ChangeDetail } from './change-detail';

export function EventPanel({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApi<EventDetail>(`audit/${encodeURIComponent(id)}`);
  const decided = query.data?.timeline.findLast(({ type }) => type === 'call.decided');
  const subject = decided ?? query.data;
  return (
    <SidePanel
      title={subject ? eventTitle(subject) : 'Event'}
      description={subject && <Target event={subject} />}
      onClose={onClose}
    >
      <Loaded query={query}>
        {(event) => (
          <div className="flex flex-col gap-6">
            {decided ? <CallDetail decided={decided} timeline={event.timeline} /> : <OtherEvent event={event} />}
            <Section title="Record">
              <Details
                items={[
                  ['Sealed', event.seq === null ? 'In a few seconds' : `As event ${formatNumber(event.seq)}`],
                  ['Type', event.type],
                  idRow('Event', event.id),
                  idRow('Call', event.callId),
                  idRow('Conversation', event.conversationId),
                  idRow('Connection', event.connection),
                  idRow('Subject', event.subject),
                ]}
              />
            </Section>
          </div>
        )}
      </Loaded>
    </SidePanel>
  );
}

function idRow(label: string, id?: string): [string, ReactNode] {
  return [
    label,
    id && (
      <span className="-my-1 flex items-center gap-1 font-mono text-xs">
        {id}
        <CopyButton text={id} label={`Copy the ${label.toLowerCase()} id`} />
      </span>
    ),
  ];
}

function OtherEvent({ event }: { event: EventDetail }): ReactNode {
  const { href } = useViewer();
  const { outcome, erases, conversationId, at } = event;
  return (
    <>
      <Details
        items={[
          ['By', <ActorLink key="actor" event={event} />],
          ['Client', event.client],
          ['When', <Time key="at" value={at} exact />],
          ['Outcome', outcome && <OutcomeBadge outcome={outcome} />],
          ['Why', event.reasons?.map(inWords).join(', ')],
          ['Erased content from before', erases && <Time value={erases.before} exact />],
          [
            'Conversation',
            conversationId && (
              <Link className="link" href={href(`admin/audit/trace/${conversationId}`)}>
                Open its trace
              </Link>
            ),
          ],
        ]}
      />
      {event.payloadDigest && <ChangeDetail eventId={event.id} />}
    </>
  );
}
