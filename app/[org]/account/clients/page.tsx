'use client';

import { SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Section } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { DataBadge } from '@/app/_components/labels';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { Page } from '@/app/_components/page-frame';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { LIVE, useApi } from '@/app/_lib/use-api';
import { usePaged } from '@/app/_lib/use-paged';
import type { ConnectionView, MyEndpoint } from '@/lib/host/mcp/manage';
import { ConnectionTable } from './connection-table';
import { ServerChoice } from './server-choice';
import { SetUp } from './set-up';

function WhatWasRead({
  endpoint: { read, since },
  reload,
}: {
  endpoint: MyEndpoint;
  reload: () => unknown;
}): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <Section
      title="What your clients have read"
      description="Gatehouse cannot see a client’s conversation, so whatever one has read counts for all of them, and decides where their calls may send data."
      actions={
        <Button disabled={read.length === 0} onClick={() => setAsking(true)}>
          Start afresh
        </Button>
      }
    >
      {read.length > 0 && (
        <ul aria-label="Sources" className="flex flex-wrap gap-2 text-sm">
          {read.map(({ server, name, data, quarantined }) => (
            <li key={server} className="flex min-w-0 items-center gap-2 rounded-md border px-2 py-1 wrap-anywhere">
              {name} <DataBadge data={data} />
              {quarantined && <Badge tone="danger">Quarantined: no call works until you start afresh</Badge>}
            </li>
          ))}
        </ul>
      )}
      <p className="text-sm text-muted">
        {read.length > 0 ? 'Counted' : 'Nothing'}{' '}
        {since ? (
          <>
            since <Time value={since} exact />.
          </>
        ) : (
          'yet.'
        )}
      </p>
      {asking && (
        <Confirm
          title="Start afresh?"
          description="First begin a new session in each of your clients. One that still holds this data could then send it where the policy forbids. Calls that are waiting end, and the audit records that you did this."
          confirmLabel="Start afresh"
          onConfirm={() => api.delete('my/endpoint/sources').then(reload)}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  );
}

export default function ClientsPage(): ReactNode {
  const endpoint = useApi<MyEndpoint>('my/endpoint', LIVE);
  const clients = usePaged<ConnectionView>('my/clients', LIVE);
  const [choosing, setChoosing] = useState<ConnectionView>();
  return (
    <Page
      title="Clients"
      description="Use your organisation’s servers from your editor or agent, with the same policy and approvals as in the chat."
    >
      <Loaded query={endpoint}>
        {(data) => (
          <>
            {data.refusal ? (
              <Notice title="You cannot connect a client">{data.refusal}</Notice>
            ) : (
              <SetUp endpoint={data} onConnected={clients.reload} />
            )}
            <Section title="Connected">
              <Loaded query={clients} empty={<EmptyState icon={SquareTerminal} title="No client is connected" />}>
                {(rows) => (
                  <ConnectionTable
                    connections={rows}
                    onChooseServers={setChoosing}
                    onRevoke={(id) => api.delete(`my/clients/${id}`).then(clients.reload)}
                  />
                )}
              </Loaded>
              <LoadMore query={clients} />
            </Section>
            <WhatWasRead endpoint={data} reload={endpoint.reload} />
            {choosing && (
              <Confirm
                title={`Servers for ${choosing.name}`}
                description="Some clients see the change only when they next start."
                confirmLabel="Save"
                onConfirm={() =>
                  api.patch(`my/clients/${choosing.id}`, { servers: choosing.servers }).then(clients.reload)
                }
                onClose={() => setChoosing(undefined)}
              >
                <ServerChoice
                  endpoint={data}
                  value={choosing.servers}
                  onChange={(servers) => setChoosing({ ...choosing, servers })}
                />
              </Confirm>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
