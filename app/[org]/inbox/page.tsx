'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Section } from '@/app/_components/card';
import { EmptyState, Loaded } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { useInbox } from '@/app/_lib/use-inbox';
import { useSteady } from '@/app/_lib/use-steady';
import { useViewer } from '@/app/_lib/use-viewer';
import type { PendingView } from '@/lib/host/chat/conversations/views';
import { formatNumber, plural } from '@/lib/platform/words';
import type { Approval } from '../chat/_cards/approval';
import { OfferProvider } from '../chat/_screen/offer-provider';
import { ClientCall } from './client-call';
import { ColleagueCard } from './colleague-card';

const needs = { approval: 'Your approval', input: 'Your answer', 'sign-in': 'Your sign-in' };

function OwnChats({ items }: { items: PendingView[] }): ReactNode {
  const { href } = useViewer();
  return (
    <Section title="Waiting in your own chats">
      <Table
        label="Waiting in your own chats"
        rows={items}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Call',
            cell: (item) => (
              <Link href={href(`chat/${item.conversationId}`)} className="link wrap-anywhere">
                <VisibleText text={item.tool} /> on {item.serverName}
              </Link>
            ),
          },
          { header: 'Needs', cell: ({ kind }) => needs[kind] },
          { header: 'Expires', cell: ({ expiresAt }) => <Time value={expiresAt} />, secondary: true },
        ]}
      />
    </Section>
  );
}

/** The calls of the person's clients. An answered one keeps its place, and new ones come below. */
function useCallsSeen(items: PendingView[]): string[] {
  const [ids, setIds] = useState<string[]>([]);
  const arrived = [...new Set(items.map(({ callId }) => callId))].filter((id) => !ids.includes(id)).reverse();
  if (arrived.length > 0) setIds([...ids, ...arrived]);
  return ids;
}

function OwnClients({ ids }: { ids: string[] }): ReactNode {
  return (
    <Section title="From your editors and agents">
      {ids.map((id) => (
        <ClientCall key={id} id={id} />
      ))}
    </Section>
  );
}

/** `alone`: nothing else is on the page. */
type ColleaguesProps = { latest: Approval[]; alone: boolean; onAnswered: () => unknown };

function Colleagues({ latest, alone, onAnswered }: ColleaguesProps): ReactNode {
  const { shown, arrived, update } = useSteady(latest);
  if (shown.length === 0) {
    return (
      alone && (
        <EmptyState title="Nobody is waiting for you">
          When a call needs someone from one of your groups, it appears here.
        </EmptyState>
      )
    );
  }
  return (
    <>
      {/* Its height is the same with or without the button. */}
      <div className="sticky top-12 z-5 -my-3 flex h-13 items-center justify-between gap-3 bg-surface md:top-0">
        <p role="status" className="truncate text-sm text-muted">
          {latest.length === 0 ? 'Nobody is waiting for you' : `${formatNumber(latest.length)} waiting`}
        </p>
        {arrived > 0 ? (
          <Button variant="primary" onClick={update}>
            Show {plural(arrived, 'new request')}
          </Button>
        ) : (
          shown.some(({ gone }) => gone) && <Button onClick={update}>Clear closed</Button>
        )}
      </div>
      {shown.map(({ item, gone }) => (
        <ColleagueCard key={item.id} approval={item} gone={gone} onAnswered={onAnswered} />
      ))}
    </>
  );
}

export default function InboxPage(): ReactNode {
  const inbox = useInbox();
  const calls = useCallsSeen(inbox.data?.clients ?? []);
  return (
    <Page
      title="Inbox"
      width="narrow"
      description="Calls from your own clients, and calls that colleagues have confirmed and that need a second person. You see the call, never their chat."
    >
      <Loaded query={inbox}>
        {({ others, own, more }) => (
          <OfferProvider model={null}>
            <Colleagues latest={others} alone={calls.length === 0 && own.length === 0} onAnswered={inbox.reload} />
            {more && <p className="text-sm text-muted">More are waiting. They are offered as you answer these.</p>}
            {calls.length > 0 && <OwnClients ids={calls} />}
            {own.length > 0 && <OwnChats items={own} />}
          </OfferProvider>
        )}
      </Loaded>
    </Page>
  );
}
