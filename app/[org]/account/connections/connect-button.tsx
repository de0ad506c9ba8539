'use client';

import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Dialog } from '@/app/_components/dialog';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';

type Props = ComponentProps<typeof Button> & { slug: string; returnTo?: string };

/** Sends the member to sign in to a server, and by default back to this page. */
export function ConnectButton({ slug, returnTo, children = 'Connect', ...props }: Props): ReactNode {
  const { run, busy, problem, clear } = useSubmit(async () => {
    const body = { returnTo: returnTo ?? location.pathname + location.search };
    location.assign((await api.post<{ url: string }>(`servers/${slug}/connect`, body)).url);
  });
  return (
    <>
      <Button variant="primary" {...props} busy={busy} onClick={() => void run()}>
        {children}
      </Button>
      {problem && (
        <Dialog title="Sign-in could not start" onClose={clear}>
          <ProblemNotice problem={problem} onRetry={run} />
        </Dialog>
      )}
    </>
  );
}
