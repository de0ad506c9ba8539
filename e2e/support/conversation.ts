// Conversations through the API. It loads no test runner and no host, so every kind of test and script can use it.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const partsOf = ({ messages }) => messages.flatMap(({ parts }) => parts);

export const callsOf = (conversation) => partsOf(conversation).filter(({ type }) => type === 'call');
export const callStates = (conversation) => callsOf(conversation).map(({ state }) => state);

/** The text of the last message. */
export const answerOf = ({ messages }) =>
  messages
    .at(-1)
    .parts.flatMap((part) => (part.type === 'text' ? part.text : []))
    .join('');

/** The conversation, once it has this status or one of these. */
export async function until(api, path, status, patienceMs = 40_000) {
  const wanted = [status].flat();
  const deadline = performance.now() + patienceMs;
  for (;;) {
    // A turn that has just begun is seldom over, and reading it takes CPU from it.
    await sleep(40);
    const conversation = await api.get(path);
    const found = conversation.status;
    if (wanted.includes(found)) return conversation;
    assert(performance.now() < deadline, `The conversation stayed ${found}, and never became ${wanted.join(' or ')}.`);
  }
}

/** Starts a conversation with a message, and returns its path without waiting for the turn. */
export async function begin(api, text) {
  const path = `conversations/${(await api.post('conversations', {})).id}`;
  await api.post(`${path}/messages`, { text });
  return path;
}

/** Waits for a card, and approves it without waiting for the turn. */
export async function approve(api, path) {
  const { pending } = await until(api, path, 'waiting');
  await api.post(`approvals/${pending[0].id}`, { decision: 'approve' });
}

function described(conversation) {
  const answer = partsOf(conversation).findLast(({ type }) => type === 'text')?.text;
  return { ...conversation, calls: callsOf(conversation), states: callStates(conversation), answer };
}

/** A new conversation. Saying or answering something resolves to the conversation once its turn waits or ends. */
export async function newChat(api, options = {}, patienceMs = undefined) {
  const { id } = await api.post('conversations', options);
  const path = `conversations/${id}`;
  const view = () => api.get(path).then(described);
  const rest = () => until(api, path, ['idle', 'waiting'], patienceMs).then(described);
  const post = (message, more) =>
    api.post(`${path}/messages`, { ...(typeof message === 'string' ? { text: message } : message), ...more });
  const answer = (card, decision, more) => api.post(`approvals/${card.id}`, { decision, ...more }).then(rest);
  return {
    id,
    path,
    view,
    rest,
    post,
    say: (message, more) => post(message, more).then(rest),
    answer,
    approve: (card) => answer(card, 'approve'),
    reply: (card, action, content) => api.post(`inputs/${card.id}`, { action, content }).then(rest),
    stop: () => api.post(`${path}/stop`).then(view),
    switchTo: (model) => api.patch(path, { model }),
  };
}
