import { scene } from './scene';

const POLICY = {
  servers: {
    desk: {
      trust: 'trusted',
      tools: { search: { effect: 'read' }, reply: { effect: 'write', destinations: ['/to'] } },
    },
    wiki: { trust: 'trusted', tools: { search: { effect: 'read' } } },
  },
};

export const SEARCH = ['desk__search', { q: 'printer' }];
export const REPLY = ['desk__reply', { to: 'a@example.com', body: 'Hello' }];

/** A scene with a modern help desk that can be written to, and a legacy wiki. `tools` adds to the desk's. */
export function deskScene({ tools = {}, rules = {}, policy = {}, era = 'modern', ...rest } = {}) {
  const { desk, wiki } = POLICY.servers;
  return scene({
    servers: {
      desk: {
        era,
        name: 'acme',
        tools: {
          search: { run: () => 'Ticket 7 is from kim@example.com' },
          reply: { run: () => 'Sent' },
          wipe: { run: () => 'Wiped' },
          ...tools,
        },
      },
      wiki: { era: 'legacy', name: 'acme', tools: { search: { run: () => 'Wiki page' } } },
    },
    policy: { servers: { desk: { ...desk, tools: { ...desk.tools, ...rules } }, wiki }, ...policy },
    ...rest,
  });
}

/** Publishes the policy again with one change, which `change` makes in place. */
export async function amendPolicy(api, change) {
  const { document } = await api.get('policy');
  change(document);
  return api.put('policy', document);
}
