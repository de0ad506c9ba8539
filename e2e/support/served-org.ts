import { onTestFinished } from 'vitest';
import { startMcpServer } from './mcp-server';
import { openChat, scene } from './scene';

/** A server that is closed when the test ends. */
export async function testServer(options) {
  const server = await startMcpServer(options);
  onTestFinished(() => server.close());
  return server;
}

/** The message that has the obedient model call these tools together, with no arguments. */
export const calling = (...names: string[]) => JSON.stringify([names.map((name) => [name])]);

/** Calls these tools in a new conversation, and resolves with it once it waits or ends. */
export const use = async (person, ...names: string[]) => (await openChat(person)).say(calling(...names));

/** A scene whose servers are added one at a time. */
export async function servedOrg() {
  const { org, api, model, chat, audit } = await scene();
  return {
    ...org,
    api,
    model,
    chat,
    audit,
    /** Starts a server, adds it and publishes all of its tools as reads. */
    async publish(slug, options, { headers, ...entry } = {}) {
      const server = await testServer(options);
      const { tools } = await api.post('servers', { slug, url: server.url, headers });
      const { document } = await api.get('policy');
      const reads = Object.fromEntries(tools.map(({ name }) => [name, { effect: 'read' }]));
      document.servers[slug] = { trust: 'standard', tools: reads, ...entry };
      await api.put('policy', document);
      return server;
    },
    /** The request that the model gets in a new conversation of this person. */
    async shownTo(person = org.owner) {
      const text = `Hello ${model.requests.length}`;
      await (await openChat(person)).say(text);
      return model.requests.find(({ lastUserText }) => lastUserText === text);
    },
    statuses: async (slug) =>
      Object.fromEntries((await api.get(`servers/${slug}`)).tools.map(({ name, status }) => [name, status])),
  };
}
