import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Dialog } from '@/app/_components/dialog';
import { focusComposer } from '../_state/chat-actions';

const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();

export function useShortcuts({ newChat, showHelp }: { newChat: () => void; showHelp: () => void }): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const key = event.key?.toLowerCase();
    if (command && event.shiftKey && key === 'o') newChat();
    else if (command && key === 'k') focus('[name=chat-search]');
    else if (command && key === '.') focus('[data-card]');
    else if (command && key === '/') showHelp();
    else if (event.shiftKey && key === 'escape') focusComposer();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const command = /Mac|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
  const shortcuts = {
    Send: ['Enter'],
    'New line': ['Shift', 'Enter'],
    'Stop the answer': ['Esc'],
    'Edit your last message': ['↑'],
    'Attach a resource': ['@'],
    'Use a prompt': ['/'],
    'Go to the card that is waiting': [command, '.'],
    'Go to the message box': ['Shift', 'Esc'],
    'New chat': [command, 'Shift', 'O'],
    'Search chats': [command, 'K'],
    'Show these shortcuts': [command, '/'],
  };
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="divide-y text-sm">
        {Object.entries(shortcuts).map(([action, keys]) => (
          <div key={action} className="flex items-center justify-between py-1.5">
            <dt>{action}</dt>
            <dd className="flex gap-1">
              {keys.map((key) => (
                <kbd key={key} className="min-w-6 rounded border bg-subtle px-1.5 py-0.5 text-center font-sans text-xs">
                  {key}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
