'use client';

import { KeyRound, Pause, Pencil, Play, Send, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Card, Details } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Menu, MenuItem, MenuSeparator } from '@/app/_components/menu';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useSubmit } from '@/app/_lib/use-submit';
import { useViewer } from '@/app/_lib/use-viewer';
import type { WebhookView } from '@/lib/host/audit/delivery/list';
import { plural } from '@/lib/platform/words';
import { EditWebhook } from './edit-webhook';
import { checksSignature, KINDS } from './kinds';

type Props = { webhook: WebhookView; onSecret: (secret: string) => void };

export function WebhookCard({ webhook, onSecret }: Props): ReactNode {
  const { id, name, kind, origin, enabled, backlog, failures, lastError, oldestWaitingAt, deliveredAt, nextAttemptAt } =
    webhook;
  const editable = useViewer().can('console:write');
  const [dialog, setDialog] = useState<'edit' | 'secret' | 'remove'>();
  const close = (): void => setDialog(undefined);
  const path = `webhooks/${id}`;
  const reload = (): Promise<unknown> => refresh('webhooks');
  const retry = (): Promise<unknown> => api.post(`${path}/retry`).then(reload);
  const test = useSubmit(async () => {
    await api.post(`${path}/test`);
    toast('The receiver took the test message.');
    await retry();
  });
  // A test's failure is outdated by a change or a delivery, whoever made it.
  const forgetTest = useEffectEvent(test.clear);
  useEffect(() => forgetTest(), [webhook.version, deliveredAt]);

  async function change(changes: object): Promise<void> {
    const { secret } = await api.patch<{ secret?: string }>(path, changes);
    await reload();
    if (secret) onSecret(secret);
  }

  const actions = (
    <>
      <Button size="sm" icon={Send} busy={test.busy} onClick={() => void test.run()}>
        Send a test
      </Button>
      <Menu label={`More for ${name}`}>
        <MenuItem icon={Pencil} onSelect={() => setDialog('edit')}>
          Edit
        </MenuItem>
        <MenuItem icon={enabled ? Pause : Play} onSelect={() => change({ enabled: !enabled })}>
          {enabled ? 'Pause' : 'Resume'}
        </MenuItem>
        {checksSignature(kind) && (
          <MenuItem icon={KeyRound} onSelect={() => setDialog('secret')}>
            Replace signing secret
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={() => setDialog('remove')}>
          Remove
        </MenuItem>
      </Menu>
    </>
  );

  return (
    <Card
      title={
        <span className="flex flex-wrap items-center gap-2 wrap-anywhere">
          {name}
          <Status webhook={webhook} />
        </span>
      }
      description={
        <span className="wrap-anywhere">
          {KINDS[kind].label} to {origin}
        </span>
      }
      actions={editable && actions}
    >
      <Details
        items={[
          ['Groups', webhook.groups.join(', ')],
          ['Arguments', webhook.showArguments && 'Shown, unless restricted'],
          [
            'Backlog',
            oldestWaitingAt ? (
              <>
                {plural(backlog, KINDS[kind].unit)}, the oldest from <Time value={oldestWaitingAt} />
              </>
            ) : (
              'None'
            ),
          ],
          ['Last delivered', deliveredAt ? <Time value={deliveredAt} /> : 'Nothing yet'],
        ]}
      />
      {lastError && (
        <Notice
          tone="warn"
          title={lastError}
          action={
            editable &&
            enabled && (
              <ActionButton size="sm" action={retry} done="Trying again.">
                Retry now
              </ActionButton>
            )
          }
        >
          Nothing is lost. {failures > 0 && `${plural(failures, 'attempt')} failed.`}{' '}
          {nextAttemptAt && (
            <>
              The next is at <Time value={nextAttemptAt} exact />.
            </>
          )}
        </Notice>
      )}
      <ProblemNotice problem={test.problem} onAllowed={() => void test.run()} />

      {dialog === 'edit' && <EditWebhook webhook={webhook} onSave={change} onClose={close} />}
      <Confirm
        open={dialog === 'secret'}
        title="Replace the signing secret?"
        description="Messages that the receiver refuses until it has the new one wait in the backlog."
        confirmLabel="Replace secret"
        onConfirm={() => change({ newSecret: true })}
        onClose={close}
      />
      <Confirm
        open={dialog === 'remove'}
        title={`Remove ${name}?`}
        description="Nothing more is sent to it, not even its backlog. To keep the backlog, pause it instead."
        confirmLabel="Remove webhook"
        danger
        onConfirm={() => api.delete(path).then(reload)}
        onClose={close}
      />
    </Card>
  );
}

function Status({ webhook: { enabled, failures, backlog } }: { webhook: WebhookView }): ReactNode {
  if (!enabled) return <Badge>Paused</Badge>;
  if (failures > 0) return <Badge tone="warn">Retrying</Badge>;
  return backlog > 0 ? <Badge tone="accent">Sending</Badge> : <Badge tone="ok">Up to date</Badge>;
}
