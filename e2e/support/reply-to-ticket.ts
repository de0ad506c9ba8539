import assert from 'node:assert/strict';
import { newChat } from './conversation';

/** Has the sample's scripted model reply to a ticket: a read that is allowed, then a write that waits for approval. */
export async function replyToTicket(api) {
  const chat = await newChat(api);
  const { pending } = await chat.say('Reply to ticket 1042 to say that a replacement ships today.');
  assert.deepEqual(
    pending.map(({ kind, tool }) => [kind, tool]),
    [['approval', 'reply_to_ticket']],
  );

  const { calls, status } = await chat.approve(pending[0]);
  assert.equal(status, 'idle');
  assert.deepEqual(
    calls.map(({ tool, state }) => [tool, state]),
    [
      ['get_ticket', 'done'],
      ['reply_to_ticket', 'done'],
    ],
  );
  const { items } = await api.get('audit?type=call.decided&decision=ask');
  assert.equal(items[0].callId, calls[1].id);
  return api.get(chat.path);
}
