import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** Sends a message and reads its events to their end, which is when the turn waits or is over. */
async function say(api, id, text) {
  await api.post(`conversations/${id}/messages`, { text }, { accept: 'text/event-stream' });
  return api.get(`conversations/${id}`);
}

/** Has the sample's scripted model reply to a ticket: a read that is allowed, then a write that waits for approval. */
export async function replyToTicket(api) {
  const { id } = await api.post('conversations', {});
  const { pending } = await say(api, id, 'Reply to ticket 1042 to say that a replacement ships today.');
  assert.deepEqual(
    pending.map(({ kind, tool }) => [kind, tool]),
    [['approval', 'reply_to_ticket']],
  );
  await api.post(`approvals/${pending[0].id}`, { decision: 'approve' });

  const deadline = Date.now() + 30_000;
  let conversation = await api.get(`conversations/${id}`);
  while (conversation.status !== 'idle' && Date.now() < deadline)
    conversation = await sleep(100).then(() => api.get(`conversations/${id}`));
  const calls = conversation.messages.flatMap(({ parts }) => parts).filter(({ type }) => type === 'call');
  assert.deepEqual(
    calls.map(({ tool, state }) => [tool, state]),
    [
      ['get_ticket', 'done'],
      ['reply_to_ticket', 'done'],
    ],
  );
  const { items } = await api.get('audit?type=call.decided&decision=ask');
  assert.equal(items[0].callId, calls[1].id);
  return conversation;
}
