import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { z } from 'zod';
import type { CallResult } from '@/lib/client/requests';
import type { OfferedTool } from '@/lib/host/servers/catalog/offer';
import type { ToolRef } from '@/lib/models/tool-names';
import { clip } from '@/lib/platform/clip';
import { type AttachmentPart, callsIn, type HistoryCall, type HistoryEntry } from './history';
import { searchTools } from './search-tools';
import { ToolTable } from './tool-table';

export const hostToolNames = ['search_tools', 'read_result', 'read_resource', 'query_data'];

const matchesAtOnce = 8;
const offset = z.coerce.number().int().min(0).default(0);
const searchInput = z.object({ query: z.string().default(''), offset });
const readInput = z.object({ id: z.string(), offset });

export function searchToolsDefinition(tools: readonly OfferedTool[]): LanguageModelV3FunctionTool {
  const counts = new Map<string, number>();
  for (const { server } of tools) counts.set(server, (counts.get(server) ?? 0) + 1);
  const servers = [...counts].map(([server, count]) => `${server} (${count})`).join(', ');
  return {
    type: 'function',
    name: 'search_tools',
    description: clip(
      `Finds tools by keywords and loads them, so that you can call them next. You have ${tools.length} tools, too many to list: search before you say that something cannot be done. Servers: ${servers}`,
      1_024,
    ),
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'A few words for what the tool does, or a server’s name.' },
        offset: { type: 'integer', description: 'How many matches to skip, to see more.' },
      },
      required: ['query'],
    },
  };
}

export const readResultDefinition: LanguageModelV3FunctionTool = {
  type: 'function',
  name: 'read_result',
  description:
    'Reads on in a result or an attached file that was cut. The note at the cut gives the id and the offset.',
  inputSchema: {
    type: 'object',
    properties: { id: { type: 'string' }, offset: { type: 'integer' } },
    required: ['id', 'offset'],
  },
};

export const readResourceDefinition: LanguageModelV3FunctionTool = {
  type: 'function',
  name: 'read_resource',
  description: 'Reads a resource that an earlier result linked to.',
  inputSchema: {
    type: 'object',
    properties: { uri: { type: 'string', description: 'Exactly as in the link.' } },
    required: ['uri'],
  },
};

const text = (message: string): CallResult => ({ content: [{ type: 'text', text: message }] });
const error = (message: string): CallResult => ({ ...text(message), isError: true });

/** The host's own tools. They reach no server, and see only this branch and the tools that the policy offers. */
export function runHostTool(
  call: { tool: string; arguments: Record<string, unknown> },
  { history, tools }: { history: readonly HistoryEntry[]; tools: readonly OfferedTool[] },
): CallResult {
  if (call.tool === 'search_tools') return search(call.arguments, tools);
  const read = pageAskedFor(call.arguments, history);
  if (!read)
    return error(
      'No result or file in this conversation has that id. Give the id and offset from the note at the cut.',
    );
  // The page itself is taken from the original for each request, so a server's content is stored once, under its source.
  const what = read.part.type === 'call' ? `the result of ${read.part.tool}` : read.part.name;
  return text(`Read on in ${what}, from character ${read.offset}.`);
}

function search(input: unknown, tools: readonly OfferedTool[]): CallResult {
  const asked = searchInput.safeParse(input).data;
  if (!asked) return error('Give "query" as a string, and "offset", if any, as a whole number.');
  const matches = searchTools(tools, asked.query);
  const found = matches.slice(asked.offset, asked.offset + matchesAtOnce);
  if (!found.length) return text('No tool matches. Try other words, or a server’s name.');
  const table = ToolTable.of(tools);
  const next = asked.offset + found.length;
  const lines = [
    'These tools are now loaded:',
    ...found.map((tool) => `- ${table.nameOf(tool)}: ${clip(tool.description ?? '', 160)}`),
    ...(next < matches.length ? [`${matches.length - next} more match. Use other words, or offset ${next}.`] : []),
  ];
  return {
    ...text(lines.join('\n')),
    structuredContent: { tools: found.map(({ server, name }) => ({ server, name })) },
  };
}

export function toolsFoundBy(call: HistoryCall): ToolRef[] {
  if (call.kind !== 'host' || call.tool !== 'search_tools') return [];
  return (call.result.structuredContent as { tools: ToolRef[] } | undefined)?.tools ?? [];
}

export function pageAskedFor(
  input: unknown,
  history: readonly HistoryEntry[],
): { part: HistoryCall | AttachmentPart; offset: number } | undefined {
  const asked = readInput.safeParse(input).data;
  if (!asked) return undefined;
  const part = history
    .flatMap((entry) => entry.parts)
    .find(
      (part): part is HistoryCall | AttachmentPart =>
        (part.type === 'call' || part.type === 'attachment') && part.id === asked.id,
    );
  return part && { part, offset: asked.offset };
}

/** The server whose result last linked to this URI. A model can read no other resource. */
export function serverLinking(uri: unknown, history: readonly HistoryEntry[]): string | undefined {
  return callsIn(history).findLast(({ result }) =>
    result.content.some((block) => block.type === 'resource_link' && block.uri === uri),
  )?.server;
}
