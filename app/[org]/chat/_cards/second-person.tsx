'use client';

import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { LIVE, useApi } from '@/app/_lib/use-api';
import type { Approvers } from '@/lib/host/gate/approvals/approvers';
import type { PendingView } from '@/lib/host/gate/card';
import { allOf } from '@/lib/platform/words';
import type { Approval } from './approval';

/** Whom the person's own calls wait for, or will. Calls that need the same groups share one notice. */
export function SecondPerson({ pending }: { pending: PendingView[] }): ReactNode {
  const needing = pending.flatMap((item) => (item.kind === 'approval' && item.approvers.length > 0 ? item : []));
  const distinct = new Map(needing.map((approval) => [approval.group ?? `[${approval.approvers}]`, approval]));
  return [...distinct].map(([key, approval]) => <Waiting key={key} approval={approval} alone={pending.length === 1} />);
}

function Waiting({
  approval: { id, group, expiresAt, client },
  alone,
}: {
  approval: Approval;
  alone: boolean;
}): ReactNode {
  const { data } = useApi<Approvers>(`approvals/${id}/approvers`, LIVE);
  const unstaffed = data?.unstaffed.filter((name) => (group ?? name) === name) ?? [];
  if (unstaffed.length > 0) {
    return (
      <Notice tone="warn" title={`Nobody else in ${allOf(unstaffed)} can approve this`}>
        It cannot run until an admin adds someone to {unstaffed.length > 1 ? 'those groups' : 'that group'}. It expires{' '}
        <Time value={expiresAt} />.
      </Notice>
    );
  }
  if (group === null) return null;
  return (
    <Notice tone="accent" title={`Waiting for someone in ${group}`}>
      {data ? 'It is in their inbox, and expires' : 'It expires'} <Time value={expiresAt} />. You can leave this page:
      the {client ? 'client can go on' : 'chat carries on'} when{' '}
      {alone ? 'they answer' : 'everything that it waits for is answered'}.
    </Notice>
  );
}
