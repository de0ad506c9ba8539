'use client';

import type { ReactNode } from 'react';
import { Stat } from '@/app/_components/card';
import { Loaded } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { useApi } from '@/app/_lib/use-api';
import type { Overview } from '@/lib/host/audit/flows/overview';
import { totalOf } from '@/lib/host/audit/flows/verdict';
import { formatNumber } from '@/lib/platform/words';
import { Attention } from './_overview/attention';
import { CallsOverTime } from './_overview/calls-over-time';
import { FlowsCard } from './_overview/flows-card';
import { PeriodSelect, useDays } from './_parts/period-select';

export default function OverviewPage(): ReactNode {
  const days = useDays('7');
  const overview = useApi<Overview>(`audit/overview?days=${days}`, { refreshInterval: 15_000, keepPreviousData: true });

  return (
    <Page
      title="Overview"
      description="What moved between your servers, and what needs attention."
      width="wide"
      actions={<PeriodSelect days={days} />}
    >
      <Loaded query={overview}>
        {(data) => (
          <div className="flex flex-col gap-4">
            <div className="grid grid-cols-2 gap-4 lg:grid-cols-4">
              <Stat
                label="Calls"
                value={formatNumber(totalOf(data.totals))}
                hint={`${formatNumber(data.totals.allowed)} allowed without asking`}
              />
              <Stat
                label="Approved"
                value={formatNumber(data.totals.approved)}
                hint={`${formatNumber(data.totals.waiting)} still waiting`}
              />
              <Stat label="Declined" value={formatNumber(data.totals.declined)} hint="Denied, expired or cancelled" />
              <Stat label="Blocked" value={formatNumber(data.totals.blocked)} hint="By the policy" />
            </div>
            <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_19rem]">
              <FlowsCard overview={data} />
              <div className="grid min-w-0 gap-4 md:max-xl:grid-cols-2">
                <CallsOverTime overview={data} />
                <Attention />
              </div>
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
