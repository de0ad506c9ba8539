import { onSignal } from '@/db/signals';

/** Hears, from any replica, that a member's sessions, tokens or role may have changed. Returns the way to stop. */
export function onAccessChange(memberId: string, hear: () => void): () => void {
  return onSignal('access', (key) => key === memberId && hear());
}
