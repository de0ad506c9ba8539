import { compile } from '@/lib/host/policy/compile';
import { decide } from '@/lib/host/policy/decide';
import { PolicyDocument } from '@/lib/host/policy/document';
import { EFFECTS } from '@/lib/host/policy/levels';
import { factsOf } from '@/lib/host/policy/scenario';
import { median, spread } from './figures';

const ROUNDS = 10;

const SERVERS = 10;
const TOOLS_EACH = 100;
const RULES = 500;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const CONDITIONS = [
  (n) => ({ path: '/amount', above: 10 * n }),
  (n) => ({ path: '/to', emailDomainIn: [`customer-${n}.example`] }),
  (n) => ({ path: '/url', urlHostIn: [`*.site-${n}.example`] }),
  (n) => ({ path: '/file', pathUnder: [`/srv/team-${n}`] }),
  (n) => ({ path: '/body', matches: `INV-${n}-[0-9]+` }),
];

/** Every rule tests an argument. One in ten covers every tool of every server, and three more all of one server's. */
function ruleFor(n) {
  const server = `server-${Math.floor(n / 10) % SERVERS}`;
  const scope =
    n % 10 === 0 ? {} : n % 10 < 4 ? { server, tool: 'tool_*' } : { server, tool: `tool_${n % TOOLS_EACH}` };
  const condition = CONDITIONS[Math.floor(n / 10) % CONDITIONS.length](n);
  return { id: `rule-${n}`, when: { ...scope, arguments: [condition] }, then: ['ask', 'deny', 'allow'][n % 3] };
}

function largePolicy() {
  const tools = Object.fromEntries(
    times(TOOLS_EACH, (n) => [`tool_${n}`, { effect: EFFECTS[n % 4], destinations: ['/to'] }]),
  );
  const servers = Object.fromEntries(times(SERVERS, (n) => [`server-${n}`, { trust: 'trusted', tools }]));
  return compile(PolicyDocument.parse({ version: 1, servers, rules: times(RULES, ruleFor) }));
}

/** Times single decisions under 1,000 tools and 500 rules, on every tool in turn, in a chat that has read five servers. */
export function measureDecision() {
  const policy = largePolicy();
  const calls = times(SERVERS * TOOLS_EACH, (n) => {
    const input = {
      amount: n % 40,
      to: `person-${n}@example.com`,
      url: `https://docs.example.com/pages/${n}`,
      file: `/srv/shared/${n}.txt`,
      body: `Thank you for writing about order ${n}. `.repeat(8),
    };
    const call = { server: `server-${n % SERVERS}`, tool: `tool_${Math.floor(n / SERVERS)}`, arguments: input };
    return factsOf(policy, { call, sources: times(5, (source) => `server-${source}`) });
  });

  // This pass also warms the code up. A decision that ends early would flatter the figure.
  const reasons = new Set(calls.flatMap((facts) => decide(policy, facts).reasons.map(({ code }) => code)));
  if (reasons.has('evaluation_error') || reasons.has('tool_unlisted') || !reasons.has('rule_ask')) {
    throw new Error(`The decisions did not reach the rules: ${[...reasons].join(', ')}`);
  }

  const samples = times(ROUNDS * calls.length, (n) => {
    const start = performance.now();
    decide(policy, calls[n % calls.length]);
    return performance.now() - start;
  });
  const measure = 'One decision, with 1,000 tools and 500 rules';
  return [{ measure, result: spread(samples), target: 'At most 0.2 ms', met: median(samples) <= 0.2 }];
}
