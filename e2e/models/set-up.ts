import { onTestFinished } from 'vitest';
import { startMcpServer } from '../support/mcp-server';
import { startModel } from '../support/model-server';
import { testOrg } from '../support/org';

/**
 * An organisation with a test model called `main`, and servers as `{ slug: { tools, ...policy } }`. A tool is a read
 * unless it has `policy`, which is null to leave it unlisted. `steps()` are the model's requests within turns.
 */
export async function setUp({ answer, model = {}, servers = {}, flows = [] }) {
  const org = await testOrg();
  const { api } = org.owner;
  const isStep = ({ system }) => system.includes("organisation's assistant");
  const modelServer = await startModel(answer);
  onTestFinished(modelServer.close);
  const addModel = (name, more) =>
    api.post('models', { name, provider: 'openai-compatible', baseUrl: modelServer.baseUrl, model: name, ...more });
  await addModel('main', model);

  const started = {};
  const policies = {};
  for (const [slug, { tools, ...policy }] of Object.entries(servers)) {
    const entries = Object.entries(tools);
    started[slug] = await startMcpServer({
      era: 'modern',
      tools: Object.fromEntries(entries.map(([name, { policy: _, ...tool }]) => [name, tool])),
    });
    onTestFinished(started[slug].close);
    await api.post('servers', { slug, url: started[slug].url });
    const listed = entries
      .filter(([, tool]) => tool.policy !== null)
      .map(([name, tool]) => [name, tool.policy ?? { effect: 'read' }]);
    policies[slug] = { trust: 'trusted', ...policy, tools: Object.fromEntries(listed) };
  }
  await api.put('policy', { version: 1, servers: policies, flows });
  return {
    org,
    api,
    addModel,
    servers: started,
    requests: modelServer.requests,
    steps: () => modelServer.requests.filter(isStep),
  };
}
