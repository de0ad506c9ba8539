import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Switch } from '@/app/_components/field';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { attempt } from '@/app/_components/toast';
import { LIVE, useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { MailStatus } from '@/lib/host/notices/status';
import { plural } from '@/lib/platform/words';
import { useSettings } from '../_parts/use-settings';

const NO_MAIL =
  'None is sent: no invitations, password resets, or notices of cards and scheduled runs. The operator can turn it on with GATEHOUSE_SMTP_URL and GATEHOUSE_MAIL_FROM.';

export function MailCard(): ReactNode {
  const { can } = useViewer();
  const mail = useApi<MailStatus>('mail', LIVE).data;
  const settings = useSettings(LIVE);
  if (!mail || !settings.data) return null;
  if (!mail.from) return <Card title="Mail" description={NO_MAIL} />;
  return (
    <Card title="Mail" description={`Invitations, password resets and members’ notices are sent from ${mail.from}.`}>
      {mail.lastError && mail.oldestAt && (
        <Notice tone="warn" title={mail.lastError}>
          Still trying to send {plural(mail.waiting, 'notice')}, the oldest from <Time value={mail.oldestAt} />. The
          operator’s log has the details.
        </Notice>
      )}
      <Switch
        label="Show a call’s arguments in mail about its card"
        hint="They then stay in people’s mailboxes, beyond erasure. Those that may hold restricted data are never shown."
        checked={settings.data.mailArguments}
        disabled={!can('console:write')}
        onChange={({ target }) => attempt(() => settings.change({ mailArguments: target.checked }))}
      />
    </Card>
  );
}
