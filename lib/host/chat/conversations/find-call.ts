import { notFound } from '@/lib/platform/errors';
import type { Message, StoredCall } from './stored';
import type { Thread } from './thread';

/** The call that a path names, on any branch of the thread, with its message. */
export function findCall({ messages }: Thread, callId: string): { message: Message; call: StoredCall } {
  const wanted = callId.toLowerCase();
  for (const message of messages.values()) {
    const call = message.calls.find(({ id }) => id === wanted);
    if (call) return { message, call };
  }
  throw notFound('call');
}
