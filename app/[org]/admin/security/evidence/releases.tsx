'use client';

import { FileLock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Button } from '@/app/_components/button';
import { Details, Section } from '@/app/_components/card';
import { Confirm, SidePanel } from '@/app/_components/dialog';
import { Field, Input, Textarea } from '@/app/_components/field';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { type Column, Table } from '@/app/_components/table';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { LIVE, useApi } from '@/app/_lib/use-api';
import { usePaged } from '@/app/_lib/use-paged';
import { usePanel } from '@/app/_lib/use-panel';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ReleaseView } from '@/lib/host/audit/evidence/releases';
import { formatNumber } from '@/lib/platform/words';
import { DownloadLink } from '../../_parts/download-link';
import { splitTyped } from '../../_parts/lists';
import { StateBadge } from '../_parts/state-badge';

const namedColumns: Column<ReleaseView['conversations'][number]>[] = [
  { header: 'Author', className: 'wrap-anywhere', cell: ({ email }) => email },
  { header: 'Chat', className: 'font-mono text-xs wrap-anywhere', cell: ({ id }) => id },
];

function ReleasePanel({
  id,
  onChanged,
  onClose,
}: {
  id: string;
  onChanged: () => unknown;
  onClose: () => void;
}): ReactNode {
  const path = `releases/${encodeURIComponent(id)}`;
  const query = useApi<ReleaseView & { objection: string | null }>(path, LIVE);
  const { member } = useViewer();
  const answer = (verb: string) => (): Promise<unknown> =>
    api.post(`${path}/${verb}`).finally(() => Promise.all([query.reload(), onChanged()]));
  return (
    <SidePanel title="Release" onClose={onClose}>
      <Loaded query={query}>
        {({ state, requester, memberId, reason, answeredBy, expiresAt, conversations, objection }) => {
          const [isOwn, isLive] = [memberId === member.id, state === 'open' || state === 'approved'];
          return (
            <>
              <Details
                items={[
                  ['State', <StateBadge key="state" state={state} />],
                  ['Asked for by', requester],
                  ['Reason', reason],
                  ['Answered by', answeredBy],
                  ['Expires', isLive && <Time key="until" value={expiresAt} exact />],
                ]}
              />
              <Table
                label="Chats"
                columns={namedColumns}
                rows={conversations}
                rowKey={(chat) => chat.id}
                className="max-h-80"
              />
              {objection && <Notice>{objection}</Notice>}
              <div className="flex flex-wrap gap-2">
                {state === 'open' && !objection && (
                  <ActionButton variant="primary" action={answer('approve')}>
                    Approve
                  </ActionButton>
                )}
                {state === 'approved' && isOwn && (
                  <DownloadLink path={`${path}/export`}>Export the transcripts</DownloadLink>
                )}
                {isLive && <ActionButton action={answer('decline')}>{isOwn ? 'Withdraw' : 'Decline'}</ActionButton>}
              </div>
            </>
          );
        }}
      </Loaded>
    </SidePanel>
  );
}

export function Releases({
  asking,
  onAsk,
}: {
  asking: string[] | null;
  onAsk: (ids: string[] | null) => void;
}): ReactNode {
  const releases = usePaged<ReleaseView>('releases', LIVE);
  const [openId, open] = usePanel('release');
  const columns: Column<ReleaseView>[] = [
    {
      header: 'Reason',
      cell: ({ id, reason }) => (
        <button type="button" className="text-start font-medium wrap-anywhere" onClick={() => open(id)}>
          {reason}
        </button>
      ),
    },
    { header: 'Asked for by', secondary: true, className: 'wrap-anywhere', cell: ({ requester }) => requester },
    { header: 'Chats', align: 'end', cell: ({ conversations }) => formatNumber(conversations.length) },
    { header: 'State', cell: ({ state }) => <StateBadge state={state} /> },
  ];
  async function ask({ conversations = '', reason }: Record<string, string>): Promise<void> {
    await api.post('releases', { conversations: splitTyped(conversations), reason });
    await releases.reload();
  }
  return (
    <Section
      title="Releases"
      description="Nobody can browse chats. An owner or auditor can ask for named ones, and export them once another has approved."
      actions={<Button onClick={() => onAsk([])}>Ask for a release…</Button>}
    >
      <Loaded query={releases} empty={<EmptyState icon={FileLock} title="No release has been asked for" />}>
        {(rows) => (
          <Table
            label="Releases"
            columns={columns}
            rows={rows}
            rowKey={({ id }) => id}
            onRowClick={({ id }) => open(id)}
          />
        )}
      </Loaded>
      <LoadMore query={releases} />
      {asking && (
        <Confirm title="Ask for a release" confirmLabel="Ask" onConfirm={ask} onClose={() => onAsk(null)}>
          <Field name="reason" label="Reason">
            <Input required />
          </Field>
          <Field
            name="conversations"
            label="Ids of the chats"
            hint="One to a line. The audit, an incident’s report and a hold all give them."
          >
            <Textarea required defaultValue={asking.join('\n')} className="font-mono text-xs" />
          </Field>
        </Confirm>
      )}
      {openId && <ReleasePanel id={openId} onChanged={releases.reload} onClose={() => open(null)} />}
    </Section>
  );
}
