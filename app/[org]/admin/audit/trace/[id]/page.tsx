'use client';

import { useParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Loaded } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { withQuery } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { usePanel } from '@/app/_lib/use-panel';
import { useSearch } from '@/app/_lib/use-search';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Trace } from '@/lib/host/audit/trace/trace';
import { formatNumber } from '@/lib/platform/words';
import { EventPanel } from '../../_explorer/event-panel';
import { actorName } from '../../_shared/wording';
import { TraceStep } from './trace-step';

export default function TracePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { href } = useViewer();
  const [{ call: focus }, setSearch] = useSearch();
  const [openId, open] = usePanel('event');
  // Each reading is recorded, so neither a move within the page nor coming back to the window reads it again.
  const [pageOf, setPageOf] = useState(focus);
  const trace = useApi<Trace>(withQuery(`audit/conversations/${id}`, { limit: 200, call: pageOf }), {
    revalidateOnFocus: false,
  });
  if (focus !== pageOf && trace.data?.items.every(({ decided }) => decided.callId !== focus)) setPageOf(focus);
  const first = trace.data?.items[0]?.decided;
  const goTo = (call: string): void => setSearch({ call });

  return (
    <Page
      title="Trace"
      width="narrow"
      back={{ href: href(`admin/audit?conversationId=${id}`), label: 'Events of this conversation' }}
      description={`The calls of ${first ? `${first.client ? 'the MCP clients' : 'a conversation'} of ${actorName(first)}` : 'one conversation'}, in order. A marked value also appears in an earlier result: that is evidence of influence, not proof. The chat’s text is never shown, and opening this page is recorded.`}
    >
      <Loaded query={trace}>
        {(data) => (
          <>
            <Pager trace={data} goTo={goTo} />
            <ol aria-label="Calls" className="flex flex-col">
              {data.items.map((call) => (
                <TraceStep
                  key={call.decided.id}
                  call={call}
                  focused={call.decided.callId === focus}
                  onFocus={goTo}
                  onOpen={() => open(call.decided.id)}
                />
              ))}
            </ol>
            <Pager trace={data} goTo={goTo} />
          </>
        )}
      </Loaded>
      {openId && <EventPanel key={openId} id={openId} onClose={() => open(null)} />}
    </Page>
  );
}

function Pager({ trace, goTo }: { trace: Trace; goTo: (call: string) => void }): ReactNode {
  const { items, total, earlier, later } = trace;
  if (!earlier && !later) return null;
  const [first, last] = [items[0], items.at(-1)].map((call) => formatNumber(call?.position ?? 0));
  return (
    <div className="flex flex-wrap items-center gap-2 text-sm text-muted">
      <span className="me-auto">
        Calls {first} to {last} of {formatNumber(total)}
      </span>
      <Button size="sm" disabled={!earlier} onClick={() => earlier && goTo(earlier)}>
        Earlier calls
      </Button>
      <Button size="sm" disabled={!later} onClick={() => later && goTo(later)}>
        Later calls
      </Button>
    </div>
  );
}
