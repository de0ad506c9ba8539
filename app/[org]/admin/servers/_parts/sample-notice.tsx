'use client';

import { type ReactNode, useState } from 'react';
import { Button, ButtonLink } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Notice } from '@/app/_components/notice';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';

export function SampleNotice(): ReactNode {
  const { can, href } = useViewer();
  const [confirming, setConfirming] = useState(false);
  const remove = can('console:write') && (
    <Button size="sm" onClick={() => setConfirming(true)}>
      Remove the sample
    </Button>
  );
  const actions = (
    <div className="flex flex-wrap gap-2">
      {can('chat') && (
        <ButtonLink size="sm" href={href('chat')}>
          Try it in a chat
        </ButtonLink>
      )}
      {remove}
    </div>
  );
  return (
    <>
      <Notice action={actions}>The sample’s servers run inside Gatehouse, and everything in them is fictional.</Notice>
      <Confirm
        open={confirming}
        title="Remove the sample?"
        description="Its servers, their policy and the scripted model go. Conversations and the audit stay."
        confirmLabel="Remove"
        danger
        onConfirm={() => api.delete('sample').then(() => refresh(''))}
        onClose={() => setConfirming(false)}
      />
    </>
  );
}
