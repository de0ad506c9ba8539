'use client';

import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { usePaged } from '@/app/_lib/use-paged';
import { useSearch } from '@/app/_lib/use-search';
import { useViewer } from '@/app/_lib/use-viewer';
import type { TracedCall } from '@/lib/host/audit/trace/trace';
import { EventPanel } from '../../_explorer/event-panel';
import { actorName } from '../../_shared/wording';
import { TraceStep } from './trace-step';

export default function TracePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { href } = useViewer();
  const [{ call: focus, event: openId }, setSearch] = useSearch();
  // Each reading is recorded, so coming back to the window must not read it again.
  const calls = usePaged<TracedCall>(`audit/conversations/${id}?limit=200`, { revalidateOnFocus: false });
  const first = calls.data?.[0]?.decided;

  return (
    <Page
      title="Trace"
      width="narrow"
      back={{ href: href(`admin/audit?conversationId=${id}`), label: 'Events of this conversation' }}
      description={`The calls of ${first ? `a conversation of ${actorName(first)}` : 'one conversation'}, in order. A marked value also appears in an earlier result: that is evidence of influence, not proof. The chat’s text is never shown, and opening this page is recorded.`}
    >
      <Loaded query={calls}>
        {(items) => (
          <ol aria-label="Calls" className="flex flex-col">
            {items.map((call) => (
              <TraceStep
                key={call.decided.id}
                call={call}
                focused={call.decided.callId === focus}
                onFocus={(callId) => setSearch({ call: callId })}
                onOpen={() => setSearch({ event: call.decided.id })}
              />
            ))}
          </ol>
        )}
      </Loaded>
      <LoadMore query={calls} />
      {openId && <EventPanel key={openId} id={openId} onClose={() => setSearch({ event: null })} />}
    </Page>
  );
}
