import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { startMcpServer } from '../support/mcp-server';
import { startModel } from '../support/model-server';

const manual = readFileSync(new URL('../../docs/policy.md', import.meta.url), 'utf8');

/** The manual's worked example, and the fragments that it adds later. */
export const [EXAMPLE, ...FRAGMENTS] = [...manual.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);
export const examplePolicy = () => parse(EXAMPLE);

export const GROUPS = ['support', 'finance', 'people-team'];

const tool = (description, names, annotations) => ({
  description,
  annotations,
  inputSchema: { type: 'object', properties: Object.fromEntries(names.map((name) => [name, {}])) },
});
const READS = { readOnlyHint: true, openWorldHint: false };

/** The fictional servers that the worked example speaks of. */
export const companyServers = () => ({
  helpdesk: {
    tools: {
      get_ticket: tool('Reads a ticket.', ['ticket'], READS),
      comment: tool('Comments on a ticket.', ['ticket', 'body', 'public']),
      send_mail: tool('Sends a mail.', ['to', 'cc', 'body']),
      post_to_forum: tool('Posts to the public forum.', ['body']),
      delete_ticket: tool('Deletes a ticket for good.', ['ticket']),
    },
    resources: { 'helpdesk://tickets/{id}': { text: 'A ticket' } },
    prompts: { triage: { arguments: [{ name: 'ticket' }], text: 'Triage this ticket.' } },
  },
  wiki: { era: 'legacy', tools: { search: tool('Searches the wiki.', ['query'], READS) } },
  web: { tools: { search: tool('Searches the web.', ['query']), fetch: tool('Fetches a page.', ['url']) } },
  billing: {
    tools: {
      get_invoice: tool('Reads an invoice.', ['invoice'], READS),
      refund: tool('Refunds an invoice.', ['invoice', 'amount']),
    },
  },
  hr: { tools: { lookup: tool('Reads a staff record.', ['name'], READS) } },
});

/** Gives an organisation the groups, a model called Atlas, the servers and a policy. */
export async function startCompany(api, { answer, servers: wanted = companyServers(), policy = EXAMPLE }) {
  const model = await startModel(answer);
  await api.post('models', { name: 'Atlas', provider: 'openai-compatible', baseUrl: model.baseUrl, model: 'atlas' });
  for (const name of GROUPS) await api.post('groups', { name });
  const servers = {};
  for (const [slug, options] of Object.entries(wanted)) {
    servers[slug] = await startMcpServer({ era: 'modern', ...options });
    await api.post('servers', { slug, url: servers[slug].url });
  }
  if (policy) await api.put('policy', policy);
  return { model, servers, close: () => Promise.all([model, ...Object.values(servers)].map((each) => each.close())) };
}
