import { toOriginal } from '@/lib/models/argument-names';
import type { Draft, ProposedCall } from '@/lib/models/draft';
import { parseArguments } from '@/lib/models/parse-arguments';
import { guessTool } from '@/lib/models/tool-names';
import { clip } from '@/lib/platform/clip';
import type { AnswerCall, HistoryEntry, ModelAnswer } from './history';
import { hostToolNames, serverLinking } from './host-tools';
import type { ToolTable } from './tool-table';

/** The model's answer in the host's terms: each call with its server and the tool's own name. */
export function readAnswer(
  parts: Draft['parts'],
  table: ToolTable,
  history: readonly HistoryEntry[],
): ModelAnswer['parts'] {
  return parts.map((part) => (part.type === 'call' ? readCall(part, table, history) : part));
}

function readCall(
  { id, name, input, providerMetadata }: ProposedCall,
  table: ToolTable,
  history: readonly HistoryEntry[],
): AnswerCall {
  const call = {
    type: 'call' as const,
    modelCallId: storable(id),
    ...parseArguments(input),
    ...(providerMetadata && { providerMetadata }),
  };
  const tool = table.toolNamed(name);
  if (tool) {
    return {
      ...call,
      kind: 'tool',
      server: tool.server,
      tool: tool.name,
      inputSchema: tool.inputSchema,
      arguments: toOriginal(call.arguments, table.shown(tool).aliases),
    };
  }
  if (name === 'read_resource') {
    const server = serverLinking(call.arguments.uri, history);
    if (server) return { ...call, kind: 'resource', server, tool: String(call.arguments.uri), arguments: {} };
    // The gate refuses it, so that the attempt is on record.
    const malformed = 'No result in this conversation links to that URI. Give it exactly as in the link.';
    return { ...call, kind: 'tool', server: '', tool: name, malformed };
  }
  if (hostToolNames.includes(name)) return { ...call, kind: 'host', server: '', tool: name };
  const guess = guessTool(storable(name));
  return { ...call, kind: 'tool', server: guess.server, tool: guess.name };
}

const storable = (text: string): string => clip(text.replaceAll('\0', ''), 1_000);
