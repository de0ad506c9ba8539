import type { ReactNode } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { api } from '@/app/_lib/api';
import { focusComposer } from '../_state/chat-actions';

export async function answerInput(
  id: string,
  action: 'accept' | 'decline' | 'cancel',
  content?: object,
): Promise<void> {
  await api.post(`inputs/${id}`, { action, content });
  focusComposer();
}

export function Refusals({ id }: { id: string }): ReactNode {
  return (
    <>
      <ActionButton title="Tell the server no" action={() => answerInput(id, 'decline')}>
        Decline
      </ActionButton>
      <ActionButton variant="ghost" title="Close this without a choice" action={() => answerInput(id, 'cancel')}>
        Cancel
      </ActionButton>
    </>
  );
}
