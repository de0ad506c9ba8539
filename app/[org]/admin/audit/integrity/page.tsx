'use client';

import { ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Card, Details } from '@/app/_components/card';
import { CodeBlock } from '@/app/_components/code';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { Page } from '@/app/_components/page-frame';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Integrity } from '@/lib/host/audit/integrity/integrity';
import { formatNumber, plural } from '@/lib/platform/words';
import { DownloadLink } from '../../_parts/download-link';
import { AuditTabs } from '../_shared/audit-tabs';

const commandsFor = (
  slug: string,
): string => `gatehouse audit export audit.jsonl --url ${location.origin} --org ${slug} --token YOUR_API_TOKEN
gatehouse audit verify audit.jsonl --key key.pem --checkpoint checkpoint.json`;

export default function IntegrityPage(): ReactNode {
  const { href, org } = useViewer();
  const query = useApi<Integrity>('audit/integrity', { refreshInterval: 3000 });
  const verify = async (): Promise<unknown> => api.post('audit/verify').then(query.reload);

  return (
    <Page
      title="Audit"
      description="Events are sealed onto a signed hash chain, so that a change to the record shows."
      width="wide"
    >
      <AuditTabs />
      <Loaded query={query}>
        {({ checkpoint, unsealed, publicKey, keyFingerprint, verified, verifying }) => (
          <div className="grid max-w-5xl gap-4 lg:grid-cols-2">
            <Card
              title="Verification"
              description="Gatehouse checks every event, payload and signature once a day."
              className="lg:col-span-2"
              actions={
                <ActionButton variant="primary" icon={ShieldCheck} disabled={verifying} action={verify}>
                  {verifying ? 'Verifying…' : 'Verify now'}
                </ActionButton>
              }
            >
              <div aria-live="polite">
                <LastVerification verified={verified} />
              </div>
            </Card>
            <Card
              title="Public key"
              description="Keep a copy outside Gatehouse. It exposes a record that was signed again with another key."
            >
              <CodeBlock label="Public key" text={publicKey.trim()} />
              <Details items={[['SHA-256', <Hash key="key" value={keyFingerprint} />]]} />
              <DownloadLink path="audit/key">Download key</DownloadLink>
            </Card>
            <Card
              title="Latest checkpoint"
              description={
                <>
                  Keep one outside too, or{' '}
                  <Link className="link" href={href('admin/delivery')}>
                    have each one delivered
                  </Link>
                  . It exposes a history that was rewritten or cut short.
                </>
              }
            >
              <Details
                items={[
                  ['Covers', checkpoint ? plural(checkpoint.lastSeq, 'event') : 'Nothing yet'],
                  ['Sealed', checkpoint && <Time value={checkpoint.sealedAt} />],
                  ['Waiting to be sealed', formatNumber(unsealed)],
                  ['Hash', checkpoint && <Hash value={checkpoint.hash} />],
                ]}
              />
              <DownloadLink path="audit/checkpoint">Download checkpoint</DownloadLink>
            </Card>
            <Card
              title="Verify it yourself"
              description="The check on this page trusts this deployment. The command works offline, and trusts only the key and checkpoint that you kept."
              className="lg:col-span-2"
            >
              <CodeBlock label="Commands" text={commandsFor(org.slug)} />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

const Hash = ({ value }: { value: string }): ReactNode => <span className="font-mono text-xs">{value}</span>;

function LastVerification({ verified }: Pick<Integrity, 'verified'>): ReactNode {
  const { href } = useViewer();
  if (!verified)
    return <Notice title="Not verified yet">The first check runs by itself soon, or you can start it now.</Notice>;
  const { at, verdict } = verified;
  if (verdict.intact) {
    return (
      <Notice tone="ok" title="The record is intact">
        Verified <Time value={at} />: {plural(verdict.lastSeq, 'event')} under{' '}
        {plural(verdict.checkpoints, 'checkpoint')}.
        {verdict.payloads.erased > 0 &&
          ` Erasures on record account for ${plural(verdict.payloads.erased, 'missing payload')}.`}
      </Notice>
    );
  }
  const { message, eventId } = verdict.fault;
  return (
    <Notice tone="danger" title="The record has been altered">
      <p>{message}</p>
      <p>
        Found <Time value={at} />. Tell your operator, and compare it with an export or a backup from before.{' '}
        {eventId && (
          <Link className="link" href={href(`admin/audit?event=${eventId}`)}>
            Open the event
          </Link>
        )}
      </p>
    </Notice>
  );
}
