import { apiClient } from './api';
import { createOrg } from './app-org';
import { startMcpServer } from './mcp-server';
import { startModel } from './model-server';

export const API_KEY = 'a-model-key-for-tests';
export const SERVER_KEY = 'a-server-key-for-tests';

/** Values that arrive when the test says so: the words of an answer, or the end of a call. */
function feed() {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const reader = readable.getReader();
  return { give: (value) => void writer.write(value), take: async () => (await reader.read()).value };
}

/**
 * An organisation with a legacy server, `desk`, and a model that obeys: "call TOOL NOTE" calls a tool, and "dictate"
 * streams what `words.give` hands it, until null. A call to `slow` lasts until `release.give`.
 */
export async function openDesk(app) {
  const [words, release] = [feed(), feed()];
  async function* dictation() {
    for (let word = await words.take(); word !== null; word = await words.take()) yield word;
  }
  const model = await startModel(({ lastUserText, results }) => {
    const [verb, tool, note] = lastUserText.split(' ');
    if (verb === 'dictate') return { chunks: dictation() };
    if (verb === 'call' && results.length === 0) return { calls: [{ name: `desk__${tool}`, arguments: { note } }] };
    return { text: `Heard: ${results[0] ?? lastUserText}` };
  });
  const question = {
    message: 'Which?',
    requestedSchema: { type: 'object', properties: { colour: { type: 'string' } } },
  };
  const tools = {
    read: { run: () => 'confidential-result' },
    write: { run: () => 'written' },
    slow: { run: () => release.take() },
    ask: { run: async (_, { elicit }) => (await elicit(question)).content.colour },
  };
  const endedSessions = [];
  const intercept = ({ method, headers }) => {
    if (method === 'DELETE') endedSessions.push(headers.get('mcp-session-id'));
  };
  const server = await startMcpServer({ era: 'legacy', tools, intercept });

  const org = await createOrg(app);
  const { api } = org.owner;
  const effects = { read: 'read', write: 'write', slow: 'write', ask: 'read' };
  const allowed = Object.fromEntries(Object.entries(effects).map(([name, effect]) => [name, { effect }]));
  const policy = { version: 1, servers: { desk: { trust: 'trusted', tools: allowed } } };
  await api.post('models', {
    name: 'main',
    provider: 'openai-compatible',
    baseUrl: model.baseUrl,
    model: 'obedient',
    apiKey: API_KEY,
  });
  await api.post('servers', { slug: 'desk', url: server.url, headers: { 'x-key': SERVER_KEY } });
  await api.put('policy', policy);

  return {
    org,
    model,
    server,
    policy,
    words,
    release,
    endedSessions,
    /** A person's client at any address: a replica's, or a proxy's. */
    at: ({ url }, person = org.owner) => apiClient(`${url}/api/v1/orgs/${org.slug}`, person.token),
    close: () => Promise.all([model.close(), server.close()]),
  };
}
