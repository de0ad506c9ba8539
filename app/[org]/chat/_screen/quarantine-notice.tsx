import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Notice } from '@/app/_components/notice';
import type { MessageView } from '@/lib/host/chat/conversations/views';
import { allOf } from '@/lib/platform/words';
import type { ChatActions } from '../_state/chat-actions';
import { useServerName } from '../_state/use-offer';

export function QuarantineNotice({ actions, messages }: { actions: ChatActions; messages: MessageView[] }): ReactNode {
  const nameOf = useServerName();
  const quarantined = actions.sources.filter(({ quarantinedFrom }) => quarantinedFrom);
  const from = messages.find(({ id }) => quarantined.some(({ quarantinedFrom }) => quarantinedFrom === id));
  if (!from || actions.editing) return null;
  const branch = (): void => actions.edit({ replaces: from.id, from, before: quarantined[0]?.server });
  return (
    <Notice
      tone="danger"
      title={`An admin has quarantined ${allOf(quarantined.map(({ server }) => nameOf(server)))}`}
      action={
        <Button size="sm" icon={Undo2} disabled={actions.running} onClick={branch}>
          Branch from before
        </Button>
      }
    >
      What this chat read there may be unsafe, so it can no longer use tools or be shared. Do not rely on its answers
      since then.
    </Notice>
  );
}
