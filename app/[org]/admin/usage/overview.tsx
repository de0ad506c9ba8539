import type { ReactNode } from 'react';
import { Stat } from '@/app/_components/card';
import { formatMoney } from '@/lib/host/models/usage/money';
import type { UsageReport } from '@/lib/host/models/usage/report';
import { formatNumber, plural } from '@/lib/platform/words';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 }).format;

export function Overview({ report: { total, currency, members, servers } }: { report: UsageReport }): ReactNode {
  const active = members.filter(({ requests, calls }) => requests + calls > 0).length;
  const cached = total.inputTokens > 0 ? Math.round((100 * total.cachedTokens) / total.inputTokens) : 0;
  return (
    <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Stat label="Cost" value={formatMoney(total.cost, currency)} hint={`By ${plural(active, 'member')}`} />
      <Stat label="Input tokens" value={compact(total.inputTokens)} hint={`${cached}% read from a cache`} />
      <Stat
        label="Output tokens"
        value={compact(total.outputTokens)}
        hint={`In ${plural(total.requests, 'request')}`}
      />
      <Stat label="Calls" value={formatNumber(total.calls)} hint={`To ${plural(servers.length, 'server')}`} />
    </div>
  );
}
