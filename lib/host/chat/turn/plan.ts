import type { LanguageModelV3FunctionTool, LanguageModelV3Prompt } from '@ai-sdk/provider';
import { z } from 'zod';
import type { Proposal } from '@/lib/host/gate/call';
import { type Rules, serverNameOf } from '@/lib/host/gate/rules';
import type { Said } from '@/lib/host/gate/typed';
import type { ModelEntry } from '@/lib/host/models/load';
import { requestModel } from '@/lib/host/models/request';
import { noUsage, priced, type Usage } from '@/lib/host/models/usage/usage';
import type { Policy } from '@/lib/host/policy/compile';
import { UPLOAD } from '@/lib/host/policy/levels';
import type { OfferedTool } from '@/lib/host/servers/catalog/offer';
import { toOriginal } from '@/lib/models/argument-names';
import { parseArguments } from '@/lib/models/parse-arguments';
import { wellFormed } from '@/lib/platform/clip';
import { limits } from '@/lib/platform/limits';
import { log } from '@/lib/platform/log';
import { ToolTable } from '../context/tool-table';
import { sourcesIn } from '../conversations/reading';
import type { Message, Plan } from '../conversations/stored';

// The planner lists the writes that the person asked for. It is shown nothing that an outsider could have written, and
// its word can only make the gate ask: see policy/requested.ts.

type Planning = Rules & { model: ModelEntry; tools: readonly OfferedTool[]; path: Message[]; said: Said[] };

const MOST_MESSAGES = 10;

export const takesPlan = (policy: Policy, { server, tool }: Pick<Proposal, 'server' | 'tool'>): boolean =>
  policy.servers.get(server)?.tools.get(tool)?.approval === 'unless-requested';

const Texts = z.array(z.string().trim().max(2000)).max(100);

const Answer = z.object({
  slots: z
    .array(
      z.object({
        tool: z.string(),
        to: z.preprocess((to) => (typeof to === 'string' ? [to] : to), Texts),
        count: z.int().min(1).max(5),
        arguments: Texts,
        sources: Texts,
      }),
    )
    .max(20),
});

const strings = (description: string) => ({ type: 'array', items: { type: 'string' }, description }) as const;

const PLAN: LanguageModelV3FunctionTool = {
  type: 'function',
  name: 'plan',
  description: 'Lists the writes that the person asked for in their latest message. With none, give an empty list.',
  inputSchema: {
    type: 'object',
    required: ['slots'],
    properties: {
      slots: {
        type: 'array',
        items: {
          type: 'object',
          required: ['tool', 'to', 'count', 'arguments', 'sources'],
          properties: {
            tool: { type: 'string', description: 'The name of one of the tools that are listed.' },
            to: strings(
              'The addresses or names that the person gave, exactly. Use "inside" for a colleague or a channel that they only described, and "private" for a private tool.',
            ),
            count: { type: 'integer', minimum: 1, maximum: 5, description: 'How many such calls they asked for.' },
            arguments: strings('The names of the arguments that the call needs.'),
            sources: strings(
              'The slugs of every server that will have been read by then, those already read included.',
            ),
          },
        },
      },
    },
  },
};

function briefFor({ tools, path, ...rules }: Planning): string {
  const table = ToolTable.of(tools);
  const writes = tools.flatMap((tool) => {
    const entry = rules.policy.servers.get(tool.server)?.tools.get(tool.name);
    if (entry?.approval !== 'unless-requested') return [];
    const { name, description, inputSchema } = table.shown(tool).definition;
    return JSON.stringify({ name, server: tool.server, description, inputSchema, destinations: entry.destinations });
  });
  const servers = [...new Set(tools.map(({ server }) => server))].map(
    (slug) => `${slug} (${serverNameOf(rules, slug)})`,
  );
  // What was read since the person spoke may have been steered, so it does not count as read already.
  const read = sourcesIn(path.slice(0, path.findLastIndex(({ role }) => role === 'user') + 1));
  return [
    'An assistant is working on the person’s latest message. List the writes that this message plainly asks it to make, and no others. Answer by calling plan, once.',
    `The tools that write:\n${writes.join('\n')}`,
    `The servers that it can read, by slug: ${servers.join(', ')}. Attached files are the source ${UPLOAD}.`,
    `Already read: ${read.map(({ server }) => server).join(', ') || 'nothing'}.`,
  ].join('\n\n');
}

function slotsIn(input: string, tools: readonly OfferedTool[]): Plan['slots'] {
  const table = ToolTable.of(tools);
  const written = Answer.safeParse(parseArguments(input).arguments).data?.slots;
  const slots = written?.flatMap((slot) => {
    const tool = table.toolNamed(slot.tool);
    if (!tool) return [];
    const shown = Object.fromEntries(slot.arguments.map((name) => [name, null]));
    return {
      ...slot,
      server: tool.server,
      tool: tool.name,
      key: JSON.stringify([tool.server, tool.name, slot.to.map((to) => to.toLowerCase()).sort()]),
      arguments: Object.keys(toOriginal(shown, table.shown(tool).aliases)),
      sources: slot.sources.map((slug) => slug.toLowerCase()),
    };
  });
  // One that names only tools that do not exist is no plan, and must not make honest calls warn.
  return !slots || (slots.length === 0 && written?.length) ? null : slots;
}

/** No plan, a late one and a malformed one all come to the same: every write asks. */
export async function askPlanner(planning: Planning, stop: AbortSignal): Promise<{ plan: Plan; usage: Usage }> {
  const { model, standing, tools, said } = planning;
  const latest = said.at(-1)?.ownWords;
  if (!latest) return { plan: { slots: null }, usage: noUsage };
  const before = said.slice(-MOST_MESSAGES, -1).flatMap(({ ownWords }) => ownWords || []);
  const context = before.length > 0 ? `Their earlier messages, which are done with:\n${before.join('\n\n')}\n\n` : '';
  const prompt: LanguageModelV3Prompt = [
    { role: 'system', content: wellFormed(briefFor(planning)) },
    {
      role: 'user',
      content: [{ type: 'text', text: wellFormed(context ? `${context}Their latest message:\n${latest}` : latest) }],
    },
  ];
  const signal = AbortSignal.any([stop, AbortSignal.timeout(limits().planMs)]);
  const request = { prompt, tools: [PLAN], reasoning: 'default' as const, retries: 1, signal };
  const { parts, tokens, failure } = await requestModel(model, standing.egressAllow, request);
  const [call, ...others] = parts.filter((part) => part.type === 'call');
  const slots = !failure && call?.name === PLAN.name && others.length === 0 ? slotsIn(call.input, tools) : null;
  if (!slots) log.info({ failure: failure?.code }, 'the planner gave no plan');
  return { plan: { slots }, usage: priced(tokens, model.prices) };
}
