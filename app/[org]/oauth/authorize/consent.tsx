'use client';

import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import useSWRImmutable from 'swr/immutable';
import { Button } from '@/app/_components/button';
import { Details } from '@/app/_components/card';
import { Loading } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { CentredPage } from '@/app/_components/page-frame';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { type ApiProblem, api } from '@/app/_lib/api';
import { queryDefaults, useApi } from '@/app/_lib/use-api';
import { useSubmit } from '@/app/_lib/use-submit';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ConsentView } from '@/lib/host/identity/clients/consent';
import type { MyEndpoint } from '@/lib/host/mcp/manage';
import { plural } from '@/lib/platform/words';
import { returnsToWords } from '../../account/clients/returns-to';
import { ServerChoice } from '../../account/clients/server-choice';
import { ApproveButton } from '../../chat/_cards/approve-button';

const Checking = (): ReactNode => (
  <CentredPage title="Connect a client">
    <Loading />
  </CentredPage>
);

function Question({ request, asked }: { request: string; asked: ConsentView }): ReactNode {
  const { org, member } = useViewer();
  const { name, publisher, returnsTo, days, refusal, denyUrl } = asked;
  const offered = useApi<MyEndpoint>('my/endpoint');
  const [servers, setServers] = useState<string[] | null>(null);
  const [answer, setAnswer] = useState<string>();

  // By script, since the pages' `form-action` lets no form lead to another site. An app's own scheme leaves this page open.
  function leave(title: string, url: string): void {
    setAnswer(title);
    location.assign(url);
  }
  const allow = useSubmit(async () => {
    const { redirectTo } = await api.post<{ redirectTo: string }>('my/clients', { request, servers });
    leave(`You allowed ${name}`, redirectTo);
  });
  const deny = (): void => leave(`${name} was not connected`, denyUrl);

  if (answer) return <CentredPage title={answer} description="You can go back to it, and close this tab." />;
  if (refusal) {
    return (
      <CentredPage title={`${name} cannot be connected`} description={refusal}>
        <Details items={[['Returns to', returnsToWords(returnsTo)]]} />
        <Button onClick={deny}>Tell the client</Button>
      </CentredPage>
    );
  }
  if (!offered.data && !offered.problem) return <Checking />;
  return (
    <CentredPage
      title={`Connect ${name} to ${org.name}?`}
      description="It can then call your servers as you, under the policy. It cannot approve a call, or read your chats."
    >
      <Details
        items={[
          [
            'Returns to',
            <strong key="to" className="font-semibold">
              {returnsToWords(returnsTo)}
            </strong>,
          ],
          ['Described by', publisher],
          ['Acts as', member.email],
          ['Lasts', `${plural(days, 'day')}, or until you revoke it`],
        ]}
      />
      <Notice tone={returnsTo.kind === 'site' ? 'warn' : 'neutral'}>
        Any program can give itself this name. Allow it only if you have just asked to connect it
        {returnsTo.kind === 'site' ? `, and you trust ${returnsTo.address} with what it will read.` : '.'}
      </Notice>
      {offered.data && offered.data.servers.length > 1 && (
        <ServerChoice endpoint={offered.data} value={servers} onChange={setServers} />
      )}
      <ProblemNotice problem={allow.problem} />
      <div className="flex gap-2">
        <ApproveButton subject={request} variant="primary" busy={allow.busy} onApprove={allow.run}>
          Allow
        </ApproveButton>
        <Button onClick={deny}>Deny</Button>
      </div>
    </CentredPage>
  );
}

export function Consent(): ReactNode {
  const request = useSearchParams().toString();
  const { data, error } = useSWRImmutable<ConsentView, ApiProblem>(
    ['consent', request],
    () => api.post<ConsentView>('my/clients/check', { request }),
    queryDefaults,
  );
  if (data) return <Question request={request} asked={data} />;
  if (error) return <CentredPage title="This client cannot be connected" description={error.detail} />;
  return <Checking />;
}
