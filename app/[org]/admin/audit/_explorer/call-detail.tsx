'use client';

import { Eye, FlaskConical, Route } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Button, ButtonLink } from '@/app/_components/button';
import { Details, Section } from '@/app/_components/card';
import { DecisionBadge } from '@/app/_components/labels';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { api, withQuery } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import { useViewer } from '@/app/_lib/use-viewer';
import type { EventView } from '@/lib/host/audit/find/view';
import type { DecidedPayload } from '@/lib/host/audit/payloads/call-payloads';
import type { OpenedPayload } from '@/lib/host/audit/payloads/open';
import { CLIENT, type Outcome } from '@/lib/host/policy/levels';
import { allOf } from '@/lib/platform/words';
import { OutcomeBadge } from '../_shared/outcome-badge';
import { VerdictBadge } from '../_shared/verdicts';
import { actorName } from '../_shared/wording';
import { ActorLink } from './actor-link';
import { Timeline } from './timeline';

type Payloads = Record<string, OpenedPayload>;

function chooser(facts: DecidedPayload['facts']): string | undefined {
  if (!facts?.chosenBy) return undefined;
  if (facts.chosenBy === 'member') return 'The member';
  return facts.client ? 'The client' : `The model ${facts.model ?? ''}`;
}

export function CallDetail({ decided, timeline }: { decided: EventView; timeline: EventView[] }): ReactNode {
  const { href } = useViewer();
  const { id, callId, conversationId, verdict, client, sources = [], offered = [], policyRevision } = decided;
  const [payloads, setPayloads] = useState<Payloads>();
  const reveal = useSubmit(async () =>
    setPayloads((await api.get<{ payloads: Payloads }>(`audit/calls/${callId}`)).payloads),
  );
  const outcome = timeline.findLast(({ type }) => type === 'call.finished' || type === 'call.withdrawn')?.outcome;
  const answeredBy = (answer: string): string => {
    const answers = timeline.filter(({ type, outcome }) => type === 'approval.answered' && outcome === answer);
    return allOf([...new Set(answers.map(actorName))]);
  };
  const opened = payloads?.[id];
  const { account, facts }: DecidedPayload = opened?.state === 'open' ? opened.payload : {};

  return (
    <>
      <Details
        items={[
          [
            'Result',
            <span key="result" className="flex gap-2">
              {verdict && <VerdictBadge verdict={verdict} />}
              {outcome && outcome !== verdict && <OutcomeBadge outcome={outcome} />}
            </span>,
          ],
          ['Member', <ActorLink key="actor" event={decided} />],
          [
            'Client',
            client && (
              <Link className="link" href={href(withQuery('admin/audit', { client }))}>
                {client}
              </Link>
            ),
          ],
          ['Approved by', answeredBy('approved')],
          ['Declined by', answeredBy('declined')],
          ['When', <Time key="at" value={timeline[0]?.at ?? decided.at} exact />],
          [
            'After reading',
            sources.length > 0
              ? allOf(sources.map((source) => (source === CLIENT ? 'whatever the client holds' : source)))
              : 'Nothing',
          ],
          ['Tools on offer from', allOf(offered)],
          ['Policy', policyRevision ? `Revision ${policyRevision}` : 'None was published'],
          [
            'With what was on trial',
            decided.observed && <DecisionBadge key="observed" decision={decided.observed as Outcome} />,
          ],
          ['Account', account],
          ['Chosen by', chooser(facts)],
        ]}
      />
      <div className="flex flex-wrap gap-2">
        {conversationId && (
          <ButtonLink icon={Route} href={href(`admin/audit/trace/${conversationId}?call=${callId}`)}>
            Trace the conversation
          </ButtonLink>
        )}
        <ButtonLink icon={FlaskConical} href={href(`admin/policy/simulator?event=${id}`)}>
          Open in the simulator
        </ButtonLink>
      </div>
      <Section
        title="Timeline"
        description={payloads ? 'Your opening of this content is on record.' : 'Opening the content is recorded.'}
        actions={
          !payloads && (
            <Button icon={Eye} busy={reveal.busy} onClick={() => void reveal.run()}>
              Show content
            </Button>
          )
        }
      >
        <ProblemNotice problem={reveal.problem} />
        <Timeline events={timeline} payloads={payloads} />
      </Section>
    </>
  );
}
