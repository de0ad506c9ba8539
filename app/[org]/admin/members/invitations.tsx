'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { CopyField } from '@/app/_components/copy';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { saveFile } from '@/app/_lib/save-file';
import type { Invitations } from '@/lib/host/admin/members/invite-many';
import { plural } from '@/lib/platform/words';

const MOST_SHOWN = 5;

const download = ({ csv }: Invitations): void => saveFile('invitations.csv', csv, 'text/csv');

/** Links that are neither mailed nor shown are saved at once, so that leaving the page loses none. */
export function keepLinks<Made extends Invitations>(made: Made): Made {
  if (!made.mailed && made.invited.length > MOST_SHOWN) download(made);
  return made;
}

export function InvitationLinks({ made }: { made: Invitations }): ReactNode {
  const { invited, mailed } = made;
  const [first] = invited;
  if (!first) return null;
  const shown = invited.length <= MOST_SHOWN;
  const next = shown
    ? 'Send each person their link.'
    : 'The links were downloaded as invitations.csv, for a mail merge.';
  return (
    <div className="flex flex-col gap-3">
      <Notice
        tone="ok"
        title={`Invited ${plural(invited.length, 'person', 'people')}`}
        action={
          <Button icon={Download} onClick={() => download(made)}>
            Download links
          </Button>
        }
      >
        {mailed ? 'Each person’s link is on its way by mail.' : next} A link works once, expires{' '}
        <Time value={first.inviteExpiresAt} />, and is not shown again.
      </Notice>
      {shown &&
        invited.map(({ email, inviteUrl }) => (
          <div key={email}>
            <p className="mb-1 text-sm font-medium wrap-anywhere">{email}</p>
            <CopyField once label={`Invitation link for ${email}`} value={inviteUrl} />
          </div>
        ))}
    </div>
  );
}
