import { onTestFinished } from 'vitest';
import { newChat } from './conversation';
import { eventsOf } from './events';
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
  const { read, close } = eventsOf(response);
  const ended = (async () => {
    for (let event = await read(); event; event = await read()) events.push(event);
  })();
  onTestFinished(() => close().catch(() => {}));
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

/** A person's new conversation with the obedient model, whose events the test can watch. */
export async function openChat({ api }, options = {}) {
  const chat = await newChat(api, options);
  return {
    ...chat,
    /** Has the obedient model make these calls, a list for each step. */
    call: (...steps) => chat.say(JSON.stringify(steps)),
    watch: async () => listen(await api.fetch('GET', `${chat.path}/events`)),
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
