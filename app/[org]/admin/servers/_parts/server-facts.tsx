import type { ReactNode } from 'react';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import type { ServerView } from '@/lib/host/servers/views';

export function ServerFacts({ server }: { server: ServerView }): ReactNode {
  const { era, protocolVersion, transport, capabilities, serverInfo, checkedAt, personal, reviewer } = server;
  const eraName = `${era === 'modern' ? 'Modern' : 'Legacy'}${transport === 'sse' ? ' (HTTP+SSE)' : ''}`;
  const facts: [string, ReactNode][] = [
    ['Slug', server.slug],
    ['Protocol', era && `${eraName}, ${protocolVersion}`],
    [
      'Capabilities',
      capabilities.length > 0 && <VisibleText key="text" text={capabilities.join(', ').slice(0, 300)} />,
    ],
    ['Calls itself', serverInfo && <VisibleText key="text" text={`${serverInfo.name} ${serverInfo.version}`} />],
    ['Authentication', authName(server.auth)],
    ['Listed as', personal && era && reviewer],
    ['Last checked', <Time key="time" value={checkedAt} />],
  ];
  return (
    <dl className="grid grid-cols-2 gap-x-6 gap-y-3 rounded-lg border bg-surface p-4 text-sm md:grid-cols-3">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label} className="min-w-0">
            <dt className="text-xs text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function authName(auth: ServerView['auth']): string {
  if (auth.kind === 'headers') return `Headers: ${auth.headerNames.join(', ')}`;
  return { none: 'None', oauth: 'Each member signs in', 'client-credentials': 'Client credentials' }[auth.kind];
}
