import { setTimeout as sleep } from 'node:timers/promises';
import { apiClient } from '../support/api';
import { CONTENT } from './counterparts';

const REQUEST_MS = 6000;
const POLL_MS = 200;
const TURNS_PER_CONVERSATION = 5;

/** A client for which a refused, cut or unanswered request is an answer with status 0. */
export function patientApi(base, token) {
  const api = apiClient(base, token, (request) => fetch(request, { signal: AbortSignal.timeout(REQUEST_MS) }));
  return (...request) => api.send(...request).catch(() => ({ status: 0, body: null }));
}

export const accepted = ({ status }) => status >= 200 && status < 300;

export const planText = (turn, steps) => JSON.stringify({ turn, steps, note: CONTENT });

function randomSteps(random) {
  const call = () => ({
    name: `${random.pick(['modern', 'legacy'])}__${random.pick(['read', 'write', 'write'])}`,
    ms: random.pick([0, 0, 50, 400]),
  });
  const step = () => Array.from({ length: random.pick([1, 1, 1, 3]) }, call);
  return Array.from({ length: random.pick([0, 1, 1, 1, 2]) }, step);
}

/**
 * One person chatting until `goOn` says otherwise. They approve, deny, double-click, stop, interrupt and walk away.
 * What they tried, what was acknowledged and what they were shown all go in the journal.
 */
export async function chat({ name, send, journal, random, goOn }) {
  const shown = new Set();
  const decisions = new Map();
  let turns = 0;

  async function answer({ id, callId, arguments: shownArguments }) {
    // Asked again because a request failed, a person answers as before.
    if (!decisions.has(id)) decisions.set(id, random.chance(0.85) ? 'approve' : 'deny');
    const decision = decisions.get(id);
    journal.push({ what: 'answering', decision, arguments: shownArguments });
    const click = async () => {
      if (accepted(await send('POST', `approvals/${id}`, { decision })))
        journal.push({ what: 'answered', id, callId, decision });
    };
    await Promise.all(random.chance(0.3) ? [click(), click()] : [click()]);
  }

  async function attend(conversationId) {
    while (goOn()) {
      await sleep(POLL_MS);
      const { status, body } = await send('GET', `conversations/${conversationId}`);
      if (status !== 200) continue;
      for (const { id } of body.messages.filter((message) => !shown.has(message.id))) {
        shown.add(id);
        journal.push({ what: 'shown', messageId: id });
      }
      if (body.status === 'idle' || (body.status === 'waiting' && random.chance(0.05))) return;
      const stopping = random.chance(0.01) && send('POST', `conversations/${conversationId}/stop`);
      await Promise.all([stopping, ...body.pending.map(answer)]);
    }
  }

  while (goOn()) {
    const created = await send('POST', 'conversations', {});
    if (!accepted(created)) {
      await sleep(POLL_MS);
      continue;
    }
    const conversationId = created.body.id;
    for (let left = TURNS_PER_CONVERSATION; left > 0 && goOn(); left--) {
      const text = planText(`${name}-${turns++}`, randomSteps(random));
      const headers = random.chance(0.3) ? { accept: 'text/event-stream' } : {};
      const sent = await send('POST', `conversations/${conversationId}/messages`, { text }, headers);
      if (accepted(sent)) journal.push({ what: 'sent', conversationId, text });
      await attend(conversationId);
    }
  }
}
