'use client';

import { CircleCheck, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Loaded } from '@/app/_components/loaded';
import { Time } from '@/app/_components/time';
import { LIVE, useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ReviewItem } from '@/lib/host/admin/review/queue';
import type { WebhookView } from '@/lib/host/audit/delivery/list';
import type { Integrity } from '@/lib/host/audit/integrity/integrity';
import type { ServerSummary } from '@/lib/host/servers/views';
import { plural } from '@/lib/platform/words';
import { useServers } from '../_parts/use-servers';
import { KINDS } from '../delivery/kinds';

const SHOWN = 5;

function Item({ path, title, children }: { path: string; title: string; children?: ReactNode }): ReactNode {
  const { href } = useViewer();
  return (
    <div className="flex gap-2 text-sm">
      <TriangleAlert className="mt-0.5 text-warn" />
      <div className="min-w-0 wrap-anywhere">
        <Link href={href(path)} className="font-medium hover:underline">
          {title}
        </Link>
        <p className="line-clamp-3 text-xs text-muted">{children}</p>
      </div>
    </div>
  );
}

function Fine({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-2 text-sm text-muted">
      <CircleCheck className="mt-0.5 text-ok" />
      <span>{children}</span>
    </p>
  );
}

export function Attention(): ReactNode {
  const review = useApi<{ items: ReviewItem[]; total: number }>(`review?limit=${SHOWN}`, LIVE);
  const servers = useServers(LIVE);
  const webhooks = useApi<{ items: WebhookView[] }>('webhooks', LIVE);
  const integrity = useApi<Integrity>('audit/integrity', LIVE);
  return (
    <>
      <Card title="Waiting for review">
        <Loaded query={review} empty={<Fine>No tool has changed since it was reviewed.</Fine>}>
          {({ items, total }) => (
            <>
              {items.map(({ id, server, tool, changes }) => (
                <Item key={id} path="admin/review" title={`${server} / ${tool ?? 'instructions'}`}>
                  {changes.join(' ')}
                </Item>
              ))}
              {total > SHOWN && <Item path="admin/review" title={`And ${total - SHOWN} more`} />}
            </>
          )}
        </Loaded>
      </Card>
      <Card title="Servers">
        <Loaded query={servers}>{({ items }) => <ServerHealth servers={items} />}</Loaded>
        {servers.data?.items
          .filter(({ newTools }) => newTools.length > 0)
          .slice(0, SHOWN)
          .map(({ slug, name, newTools }) => (
            <Item
              key={slug}
              path={`admin/servers/${slug}`}
              title={`${name} has ${plural(newTools.length, 'new tool')}`}
            >
              Nobody is offered a tool until you allow it.
            </Item>
          ))}
      </Card>
      <Card title="Record">
        <Loaded query={integrity}>{({ verified }) => <RecordHealth verified={verified} />}</Loaded>
        {webhooks.data?.items.map((webhook) => (
          <DeliveryTrouble key={webhook.id} webhook={webhook} />
        ))}
      </Card>
    </>
  );
}

function DeliveryTrouble({ webhook }: { webhook: WebhookView }): ReactNode {
  const { name, kind, enabled, failures, backlog, oldestWaitingAt, lastError } = webhook;
  if (enabled ? failures === 0 : backlog === 0) return null;
  return (
    <Item path="admin/delivery" title={`Delivery to ${name} is ${enabled ? 'failing' : 'paused'}`}>
      {oldestWaitingAt && (
        <>
          {plural(backlog, KINDS[kind].unit)} waiting, the oldest from <Time value={oldestWaitingAt} />.{' '}
        </>
      )}
      {enabled && lastError}
    </Item>
  );
}

function RecordHealth({ verified }: Pick<Integrity, 'verified'>): ReactNode {
  if (!verified) return <p className="text-sm text-muted">Its first daily verification is due in a few minutes.</p>;
  if (verified.verdict.intact)
    return (
      <Fine>
        Verified intact <Time value={verified.at} />.
      </Fine>
    );
  return (
    <Item path="admin/audit/integrity" title="The record has been altered">
      {verified.verdict.fault.message}
    </Item>
  );
}

function ServerHealth({ servers }: { servers: ServerSummary[] }): ReactNode {
  if (servers.length === 0)
    return (
      <Item path="admin/servers" title="Add a server">
        Members have no tools until you do.
      </Item>
    );
  const unhealthy = servers.filter(({ health, paused }) => health !== 'ok' || paused);
  if (unhealthy.length === 0) return <Fine>{plural(servers.length, 'server is', 'servers are')} healthy.</Fine>;
  return (
    <>
      {unhealthy.slice(0, SHOWN).map(({ slug, name, paused, health, lastError }) => (
        <Item key={slug} path={`admin/servers/${slug}`} title={name}>
          {paused ? 'Paused.' : health === 'needs-sign-in' ? 'Needs a sign-in.' : (lastError?.message ?? 'Failing.')}
        </Item>
      ))}
      {unhealthy.length > SHOWN && <Item path="admin/servers" title={`And ${unhealthy.length - SHOWN} more`} />}
    </>
  );
}
