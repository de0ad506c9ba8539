'use client';

import { type ReactNode, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Button, ButtonLink } from '@/app/_components/button';
import { Notice } from '@/app/_components/notice';
import { VisibleText } from '@/app/_components/visible-text';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import { ConnectButton } from '@/app/[org]/account/connections/connect-button';
import type { ServerView } from '@/lib/host/servers/views';
import { plural } from '@/lib/platform/words';
import { EditServerDialog } from './edit-dialog';
import { actOnServer } from './server-actions';

const NAMES_SHOWN = 10;

/** Whatever keeps this server from working, each with the next step. */
export function ServerNotices({ server }: { server: ServerView }): ReactNode {
  const { can, href, operator } = useViewer();
  const { slug, health, lastError, paused, newTools } = server;
  const [editing, setEditing] = useState(false);
  const writable = can('console:write');
  const suspended = server.tools.filter((tool) => tool.suspended).length;
  const host = operator && lastError?.code === 'egress_refused' && lastError.host;

  const resume = writable && (
    <ActionButton size="sm" action={() => actOnServer(slug, 'resume')}>
      Resume
    </ActionButton>
  );
  const allow = host && (
    <ActionButton size="sm" action={() => api.post('egress-allow', { host }).then(() => actOnServer(slug, 'refresh'))}>
      Allow {host}
    </ActionButton>
  );
  const enterKey = writable && /^credentials_(needed|refused)$/.test(lastError?.code ?? '') && (
    <Button size="sm" onClick={() => setEditing(true)}>
      Enter its key
    </Button>
  );
  const dismiss = writable && (
    <ActionButton size="sm" action={() => api.delete(`servers/${slug}/new-tools`).then(() => refresh('servers'))}>
      Dismiss
    </ActionButton>
  );
  const review = (
    <ButtonLink size="sm" href={href('admin/review')}>
      Review changes
    </ButtonLink>
  );

  return (
    <>
      {paused && (
        <Notice tone="warn" title="This server is paused" action={resume}>
          Its tools are not offered, and every call to it is blocked.
        </Notice>
      )}
      {health === 'failing' && (
        <Notice
          tone="danger"
          title={lastError?.inCalls ? 'Its last calls failed' : 'The last check failed'}
          action={allow || enterKey}
        >
          {lastError?.message}{' '}
          {lastError?.inCalls
            ? 'It still lists its tools, and counts as healthy again once a call works.'
            : !paused && 'Gatehouse keeps trying by itself.'}
        </Notice>
      )}
      {editing && <EditServerDialog server={server} onClose={() => setEditing(false)} />}
      {health === 'needs-sign-in' && (
        <Notice
          tone="accent"
          title="Sign in to list this server’s tools"
          action={writable && <ConnectButton slug={slug} />}
        >
          Its tools are listed through an admin’s account. Each member connects their own when they first use it.
        </Notice>
      )}
      {suspended > 0 && (
        <Notice tone="warn" title={`${plural(suspended, 'tool is', 'tools are')} suspended`} action={review}>
          What the server lists is no longer what was published.
        </Notice>
      )}
      {newTools.length > 0 && (
        <Notice tone="accent" title={`This server has ${plural(newTools.length, 'new tool')}`} action={dismiss}>
          <VisibleText text={newTools.slice(0, NAMES_SHOWN).join(', ')} />
          {newTools.length > NAMES_SHOWN && ` and ${newTools.length - NAMES_SHOWN} more`}. Nobody is offered a tool
          until you allow it below and publish.
        </Notice>
      )}
      {server.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
