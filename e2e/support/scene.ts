import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';
import { startMcpServer } from './mcp-server';
import { startModel } from './model-server';
import { testOrg } from './org';

/** A model that does as the message says. A message is a JSON list of steps, each a list of `[name, arguments]`. */
export function obedient({ messages, lastUserText, results }) {
  const script = /\[\[.*\]\]/s.exec(lastUserText)?.[0];
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const step = script && JSON.parse(script)[since.filter(({ role }) => role === 'assistant').length];
  if (step) return { calls: step.map(([name, input = {}]) => ({ name, arguments: input })) };
  return { text: results.length > 0 ? `Results: ${results.join(' | ')}` : `You said: ${lastUserText}` };
}

/** Collects a response's server-sent events as they come. */
export function listen(response) {
  const events = [];
  const parser = createParser({ onEvent: ({ event, data }) => events.push({ name: event, data: JSON.parse(data) }) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const ended = (async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) parser.feed(next.value);
  })();
  onTestFinished(() => reader.cancel().catch(() => {}));
  const named = (name) => events.filter((event) => event.name === name).map(({ data }) => data);
  return {
    events,
    ended,
    named,
    text: () =>
      named('text')
        .map(({ delta }) => delta)
        .join(''),
  };
}

/** One person's conversation, through the API. */
export async function openChat({ api }, options = {}) {
  const { id } = await api.post('conversations', options);
  const path = `conversations/${id}`;
  const view = async () => {
    const conversation = await api.get(path);
    const parts = conversation.messages.flatMap((message) => message.parts);
    const answer = parts.findLast(({ type }) => type === 'text')?.text;
    const calls = parts.filter(({ type }) => type === 'call');
    return { ...conversation, calls, states: calls.map(({ state }) => state), answer };
  };
  const rest = async () => {
    await expect.poll(async () => (await api.get(path)).status).not.toBe('running');
    return view();
  };
  const post = (message) => api.post(`${path}/messages`, typeof message === 'string' ? { text: message } : message);
  const say = (message) => post(message).then(rest);
  return {
    id,
    path,
    view,
    /** Waits until the turn waits or ends. */
    rest,
    post,
    say,
    /** Has the obedient model make these calls, a list for each step. */
    call: (...steps) => say(JSON.stringify(steps)),
    answer: (card, decision, more) => api.post(`approvals/${card.id}`, { decision, ...more }).then(rest),
    reply: (card, action, content) => api.post(`inputs/${card.id}`, { action, content }).then(rest),
    stop: () => api.post(`${path}/stop`).then(view),
    watch: async () => listen(await api.fetch('GET', `${path}/events`)),
  };
}

/** An organisation with a model, real servers and a published policy. Everything is closed when the test ends. */
export async function scene({ servers: wanted = {}, policy, model: answer = obedient, groups = [], org: given } = {}) {
  const org = given ?? (await testOrg());
  const { api } = org.owner;
  const model = await startModel(answer);
  onTestFinished(() => model.close());
  await api.post('models', { name: 'test', provider: 'openai-compatible', baseUrl: model.baseUrl, model: 'test' });
  for (const name of groups) await api.post('groups', { name });
  const servers = {};
  for (const [slug, options] of Object.entries(wanted)) {
    const server = await startMcpServer({ era: 'modern', ...options });
    onTestFinished(() => server.close());
    await api.post('servers', { slug, url: server.url });
    servers[slug] = server;
  }
  const publish = (document) => api.put('policy', { version: 1, ...document });
  if (policy) await publish(policy);
  return {
    org,
    api,
    model,
    servers,
    publish,
    chat: await openChat(org.owner),
    /** Events of these types, oldest first. */
    audit: async (...types) =>
      (await api.get('audit?limit=1000')).items.filter(({ type }) => types.includes(type)).reverse(),
  };
}

/** A promise that the test settles, for a tool or a model that must not finish until then. */
export function latch() {
  let open: (value?: unknown) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
