'use client';

import type { ComponentProps, ReactNode } from 'react';
import { useSubmit } from '@/app/_lib/use-submit';
import { Button } from './button';
import { attempt } from './toast';

type ActionButtonProps = ComponentProps<typeof Button> & { action: () => unknown; done?: string };

/** A button that is busy while its action runs, and reports a failure, or `done`, in a toast. */
export function ActionButton({ action, done, ...props }: ActionButtonProps): ReactNode {
  const { run, busy } = useSubmit(() => attempt(action, done));
  return <Button {...props} busy={busy} onClick={() => void run()} />;
}
