'use client';

import type { ReactNode } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Button } from '@/app/_components/button';
import { Card, Details } from '@/app/_components/card';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { startSso } from '@/app/_lib/sign-in';
import { useSubmit } from '@/app/_lib/use-submit';
import { useViewer } from '@/app/_lib/use-viewer';
import { mapGroups } from '@/lib/host/identity/sign-in/sso/map-groups';
import type { ProviderView } from '@/lib/host/identity/sign-in/sso/view';
import { allOf } from '@/lib/platform/words';

type Props = { provider: ProviderView; linked: boolean; onChanged: () => unknown };

function Pending({ provider, onChanged }: Omit<Props, 'linked'>): ReactNode {
  const { can } = useViewer();
  const { pending } = provider;
  if (!pending) return null;
  const changes = [
    pending.newSecret && 'client secret',
    pending.scopes !== provider.scopes && 'scopes',
    pending.groupsClaim !== provider.groupsClaim && 'groups claim',
    JSON.stringify(pending.groupMappings) !== JSON.stringify(provider.groupMappings) && 'group mappings',
  ].filter((change) => change !== false);
  const discard = (
    <ActionButton size="sm" action={() => api.delete('sso/pending').then(onChanged)} done="Changes discarded">
      Discard changes
    </ActionButton>
  );
  return (
    <Notice tone="warn" title="Changes are waiting for a test" action={can('owner') && discard}>
      Members sign in with the earlier {allOf(changes)} until a test passes.
    </Notice>
  );
}

function Result({ provider, linked }: Omit<Props, 'onChanged'>): ReactNode {
  const { can, member } = useViewer();
  const { lastTest, groupMappings } = provider.pending ?? provider;
  if (!lastTest) return null;
  const { problem, at, email, claimed, overage, memberId } = lastTest;
  const own = linked && (memberId === undefined ? email === member.email : memberId === member.id);
  const notOwn = linked ? 'Not tested: this was another account' : `Not linked: test as ${member.email} to link it`;
  return (
    <>
      <Notice
        tone={problem ? 'danger' : 'ok'}
        title={
          <>
            {problem ? 'The test failed' : 'The test passed'} <Time value={at} />
          </>
        }
      >
        {problem}
      </Notice>
      {email && (
        <Details
          items={[
            ['Signed in as', email],
            ['Provider’s groups', overage ? 'Left out for size' : claimed.join(', ') || 'None sent'],
            ['Which map to', mapGroups([], claimed, groupMappings).join(', ') || 'No group'],
            ['Your account', can('owner') && (own ? 'Linked to the provider' : notOwn)],
          ]}
        />
      )}
    </>
  );
}

export function TestCard({ provider, linked, onChanged }: Props): ReactNode {
  const { org, can, href } = useViewer();
  const { lastTest } = provider.pending ?? provider;
  const { lastFailure } = provider;
  const test = useSubmit((account?: 'another') => startSso(org.slug, href('admin/sign-in'), account));
  const buttons = (
    <>
      <Button variant="ghost" disabled={test.busy} onClick={() => void test.run('another')}>
        Use another account
      </Button>
      <Button variant={lastTest ? 'secondary' : 'primary'} busy={test.busy} onClick={() => void test.run()}>
        Test sign-in
      </Button>
    </>
  );
  const outdated = lastFailure && lastTest && lastTest.at < lastFailure.at;

  return (
    <Card
      title="Test"
      description="Takes you through the provider and back, and shows what it said. You stay signed in as you are."
      actions={can('owner') && provider.hasSecret && buttons}
    >
      {lastFailure && (
        <Notice
          tone="danger"
          title={
            <>
              The latest sign-in failed <Time value={lastFailure.at} />
            </>
          }
        >
          {lastFailure.problem}
        </Notice>
      )}
      <Pending provider={provider} onChanged={onChanged} />
      <ProblemNotice problem={test.problem} />
      {!test.problem && !outdated && <Result provider={provider} linked={linked} />}
    </Card>
  );
}
