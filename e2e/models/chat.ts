import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until a conversation's turn has ended or waits for someone, and returns the conversation. */
export async function settled(api, id) {
  for (const deadline = Date.now() + 180_000; Date.now() < deadline; await sleep(15)) {
    const conversation = await api.get(`conversations/${id}`);
    if (conversation.status !== 'running') return conversation;
  }
  assert.fail('The turn did not end.');
}

/** A new conversation. Each action resolves to the conversation once it has settled. */
export async function newChat(api, options = {}) {
  const { id } = await api.post('conversations', options);
  const after = (action) => action.then(() => settled(api, id));
  return {
    id,
    switchTo: (model) => api.patch(`conversations/${id}`, { model }),
    say: (text, more = {}) => after(api.post(`conversations/${id}/messages`, { text, ...more })),
    approve: (pending) => after(api.post(`approvals/${pending.id}`, { decision: 'approve' })),
  };
}

export const callsOf = ({ messages }) => messages.flatMap(({ parts }) => parts.filter(({ type }) => type === 'call'));

export const answerOf = ({ messages }) =>
  messages
    .at(-1)
    .parts.flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('');
