import { type ReactNode, use } from 'react';
import { Badge, type Tone } from '@/app/_components/badge';
import { Details } from '@/app/_components/card';
import { TrustBadge } from '@/app/_components/labels';
import { VisibleText } from '@/app/_components/visible-text';
import type { Effect } from '@/lib/host/policy/levels';
import type { Reason } from '@/lib/host/policy/reasons';
import { allOf } from '@/lib/platform/words';
import { OfferContext, useSentence, useServerName } from '../_state/use-offer';
import { type Approval, isWarned } from './approval';
import { ApprovalWarning } from './approval-warning';
import { ArgumentList } from './argument-list';
import { Quote } from './quote';

const effects: Record<Effect, [string, Tone]> = {
  read: ['Reads', 'neutral'],
  fetch: ['Reaches the open web', 'neutral'],
  write: ['Changes or sends', 'neutral'],
  destructive: ['May be irreversible', 'danger'],
};

type Props = { approval: Approval };

/** What will happen. */
export function ApprovalHeading({ approval }: Props): ReactNode {
  const [effect, tone] = effects[approval.effect];
  return (
    <div>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <p className="text-base wrap-anywhere">
          <span className="font-semibold">
            <VisibleText text={approval.tool} />
          </span>{' '}
          on <span className="font-semibold">{approval.serverName}</span>
        </p>
        {/* That the server is trusted says nothing of where this call goes. */}
        {!(isWarned(approval) && approval.trust === 'trusted') && <TrustBadge trust={approval.trust} />}
        <Badge tone={tone}>{effect}</Badge>
      </div>
      {approval.description && (
        <p className="mt-0.5 line-clamp-2 text-muted wrap-anywhere">
          The server describes it as: “
          <bdi>
            <VisibleText text={approval.description.slice(0, 400)} />
          </bdi>
          ”
        </p>
      )}
    </div>
  );
}

/** Why it asks, and what goes with the call. */
export function ApprovalReasons({ approval }: Props): ReactNode {
  const nameOf = useServerName();
  const sentence = useSentence();
  const own = approval.group === null;
  const closes = use(OfferContext).servers?.find(({ slug }) => slug === approval.server)?.closes ?? [];
  const says = (reason: Reason): string =>
    !own && reason.code === 'approvers'
      ? `The requester has confirmed it, and it needs a second person from ${approval.approvers.length > 1 ? 'each of ' : ''}${allOf(approval.approvers)}.`
      : sentence(reason);
  const reasons = new Set(approval.reasons.filter(({ outcome }) => outcome === 'ask').map(says));
  return (
    <Details
      items={[
        ['Why it asks', [...reasons].map((reason) => <p key={reason}>{reason}</p>)],
        [
          'Edited',
          approval.edited && (own ? 'By you. It asks again, as the edit gave it a new reason to.' : 'By the requester'),
        ],
        ['Made by', approval.client && <bdi>{approval.client}</bdi>],
        [
          approval.client ? 'It may hold data from' : 'The chat has read',
          approval.sources.length > 0 ? allOf(approval.sources.map(nameOf)) : 'Nothing yet',
        ],
        ['Runs as', approval.account],
        [
          'Afterwards',
          own &&
            closes.length > 0 &&
            !approval.sources.includes(approval.server) &&
            `${approval.client ? 'Your clients' : 'This chat'} can no longer use ${allOf(closes.map(nameOf))}.`,
        ],
      ]}
    />
  );
}

export function ApprovalDetails({ approval }: Props): ReactNode {
  return (
    <>
      <ApprovalWarning approval={approval} />
      <ApprovalHeading approval={approval} />
      {approval.reason && <Quote by="The requester’s reason" text={approval.reason} />}
      <ArgumentList card={approval} own={approval.group === null} />
      <ApprovalReasons approval={approval} />
    </>
  );
}
