import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { OfferedTool } from '@/lib/host/servers/catalog/offer';
import { estimateTokens } from '@/lib/models/tokens';
import type { ToolRef } from '@/lib/models/tool-names';
import { clip } from '@/lib/platform/clip';
import type { HistoryCall } from './history';
import { searchToolsDefinition, toolsFoundBy } from './host-tools';
import { ToolTable } from './tool-table';

const mostListed = 100;
const mostLoaded = 32;
/** With those loaded and the host's own, this stays under the 128 that some providers take. */
const mostBesideSearch = 90;
const shareOfWindow = 0.25;

type ToolChoice = {
  definitions: LanguageModelV3FunctionTool[];
  /** Every server whose wording is in those definitions or in a search's results. */
  servers: Set<string>;
  searching: boolean;
  tokens: number;
  mark: string;
};

/** All the tools while they are few and small. Past that, a search, the small servers' tools, and those last found or called. */
export function chooseTools(
  tools: readonly OfferedTool[],
  calls: readonly HistoryCall[],
  contextTokens: number,
): ToolChoice {
  const table = ToolTable.of(tools);
  const tokensOf = (some: readonly OfferedTool[]): number =>
    some.reduce((sum, tool) => sum + table.shown(tool).tokens, 0);
  const room = contextTokens * shareOfWindow;
  const searching = tools.length > mostListed || tokensOf(tools) > room;
  const shareOf = (some: readonly OfferedTool[]): number =>
    Math.max(some.length / mostBesideSearch, tokensOf(some) / (room * 0.75));
  let listed = tools;
  if (searching) {
    const small = new Set(ofSmallServers(tools, shareOf));
    const found = loaded(tools, calls, room - tokensOf([...small]), small);
    listed = tools.filter((tool) => small.has(tool) || found.has(tool));
  }
  return {
    definitions: [
      ...(searching ? [searchToolsDefinition(tools)] : []),
      ...listed.map((tool) => withinWindow(table.shown(tool).definition, contextTokens)),
    ],
    servers: new Set([...listed, ...calls.flatMap(toolsFoundBy)].map((tool) => tool.server)),
    searching,
    tokens: tokensOf(listed),
    mark: listed.map((tool) => table.shown(tool).mark).join(),
  };
}

/** A description past half the window would fail every request of a chat that had once found its tool. */
function withinWindow(definition: LanguageModelV3FunctionTool, contextTokens: number): LanguageModelV3FunctionTool {
  const { description = '' } = definition;
  const share = contextTokens / 2 / estimateTokens(description);
  if (share >= 1) return definition;
  const kept = clip(description, Math.floor(description.length * share));
  return { ...definition, description: `${kept}\n[The rest of this description does not fit your context window.]` };
}

/** Leaves out the largest server, with any that is half its size or more, until the share that the rest take is at most 1. */
function ofSmallServers(
  tools: readonly OfferedTool[],
  shareOf: (some: readonly OfferedTool[]) => number,
): OfferedTool[] {
  const byServer = new Map<string, OfferedTool[]>();
  for (const tool of tools) if (!byServer.get(tool.server)?.push(tool)) byServer.set(tool.server, [tool]);
  let servers = [...byServer.values()];
  do {
    const largest = Math.max(...servers.map(shareOf));
    servers = servers.filter((server) => shareOf(server) < largest / 2);
  } while (shareOf(servers.flat()) > 1);
  return servers.flat();
}

function loaded(
  tools: readonly OfferedTool[],
  calls: readonly HistoryCall[],
  room: number,
  listed: Set<OfferedTool>,
): Set<OfferedTool> {
  const table = ToolTable.of(tools);
  const usedBy = (call: HistoryCall): ToolRef[] =>
    call.kind === 'tool' ? [{ server: call.server, name: call.tool }] : toolsFoundBy(call);
  const chosen = new Set<OfferedTool>();
  let tokens = 0;
  for (const used of calls.toReversed().flatMap(usedBy)) {
    const tool = table.toolNamed(table.nameOf(used));
    if (!tool || chosen.has(tool) || listed.has(tool)) continue;
    tokens += table.shown(tool).tokens;
    if (chosen.size === mostLoaded || (tokens > room && chosen.size > 0)) break;
    chosen.add(tool);
  }
  return chosen;
}
