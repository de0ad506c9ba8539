'use client';

import { BadgeCheck } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { api } from '@/app/_lib/api';
import { type Paged, usePaged } from '@/app/_lib/use-paged';
import { useViewer } from '@/app/_lib/use-viewer';
import type { GrantView } from '@/lib/host/chat/conversations/views';
import { allOf } from '@/lib/platform/words';
import { OfferProvider } from '../../chat/_screen/offer-provider';
import { useServerName } from '../../chat/_state/use-offer';

function Grants({ grants }: { grants: Paged<GrantView> }): ReactNode {
  const { href } = useViewer();
  const nameOf = useServerName();

  const columns: Column<GrantView>[] = [
    {
      header: 'Tool',
      className: 'wrap-anywhere',
      cell: ({ tool, server, conversationId, conversationTitle }) => (
        <>
          <p>
            <span className="font-medium">{tool}</span> on {nameOf(server)}
          </p>
          <Link href={href(`chat/${conversationId}`)} className="link line-clamp-1 text-xs">
            {conversationTitle ?? 'New chat'}
          </Link>
        </>
      ),
    },
    {
      header: 'May send to',
      className: 'wrap-anywhere',
      cell: ({ destinations, server }) => (
        <VisibleText text={destinations.join(', ') || `Only ${nameOf(server)} itself`} />
      ),
    },
    { header: 'With data from', secondary: true, cell: ({ sources }) => allOf(sources.map(nameOf)) },
    { header: 'Ends', secondary: true, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: ({ id }) => (
        <ActionButton
          size="sm"
          done="Revoked. The next such call will ask."
          action={() => api.delete(`grants/${id}`).then(grants.reload)}
        >
          Revoke
        </ActionButton>
      ),
    },
  ];

  return (
    <Page
      title="Grants"
      description="What you have allowed for a chat, so that it need not ask again. A grant ends after a day or when the policy changes, and a new source or destination asks afresh."
    >
      <Loaded
        query={grants}
        empty={
          <EmptyState icon={BadgeCheck} title="You have no grants">
            Choosing “Allow for this chat” on an approval makes one.
          </EmptyState>
        }
      >
        {(rows) => <Table label="Grants" rows={rows} rowKey={({ id }) => id} columns={columns} />}
      </Loaded>
      <LoadMore query={grants} />
    </Page>
  );
}

export default function GrantsPage(): ReactNode {
  const grants = usePaged<GrantView>('grants');
  return (
    <OfferProvider model={null} known={grants.data?.flatMap(({ sources }) => sources)}>
      <Grants grants={grants} />
    </OfferProvider>
  );
}
