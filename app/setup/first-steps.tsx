'use client';

import { Cpu, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from '@/app/_components/button';
import { Card } from '@/app/_components/card';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';

export function FirstSteps({ org }: { org: string }): ReactNode {
  const sample = useSubmit(async () => {
    await api.post(`/api/v1/orgs/${org}/sample`);
    location.assign(`/${org}/chat`);
  });
  return (
    <div className="flex flex-col gap-3">
      <Card
        title="See it work, with no API key"
        description="Three fictional servers, a policy and a scripted model. Watch a read go through, a write ask, and a planted instruction get stopped. You can remove it all in one step."
      >
        <Button variant="primary" icon={FlaskConical} busy={sample.busy} onClick={() => void sample.run()}>
          Try the sample
        </Button>
        <ProblemNotice problem={sample.problem} />
      </Card>
      <Card title="Start with your own" description="Connect a hosted or local model, then add your MCP servers.">
        <ButtonLink href={`/${org}/admin/models`} icon={Cpu}>
          Add a model
        </ButtonLink>
      </Card>
    </div>
  );
}
