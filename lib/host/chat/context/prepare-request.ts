import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { ModelRequest } from '@/lib/host/models/request';
import type { OfferedTool } from '@/lib/host/servers/catalog/offer';
import { digest } from '@/lib/models/digest';
import { isClaude } from '@/lib/models/providers';
import { estimateTokens } from '@/lib/models/tokens';
import { queryDataDefinition } from '../tables/query-data';
import { buildMessages } from './build-messages';
import { chooseTools } from './choose-tools';
import { fitHistory } from './fit-history';
import { callsIn, type HistoryEntry, type ProjectBrief } from './history';
import { readResourceDefinition, readResultDefinition } from './host-tools';
import { type Origin, originOf } from './origin';
import type { Summarising } from './summarise';
import { type Absence, type ServerInstructions, systemPrompt } from './system-prompt';
import { ToolTable } from './tool-table';

type Asking = Summarising & {
  history: readonly HistoryEntry[];
  tools: readonly OfferedTool[];
  instructions: readonly ServerInstructions[];
  absences: readonly Absence[];
  project?: ProjectBrief;
};

type Prepared = {
  request: Pick<ModelRequest, 'prompt' | 'tools' | 'reasoning'>;
  origin: Origin;
  offered: string[];
  /** The estimated size of the history that is sent. */
  historyTokens: number;
  /** Whether an image or a PDF is sent. */
  hasMedia: boolean;
};

/** The rest of the window is for the answer, and for the error in an estimate. */
const usableShare = 0.75;

/** Builds one request. `mostHistory` tightens the room for history, after the provider has said that it was too much. */
export async function prepareRequest(asking: Asking, mostHistory = Number.POSITIVE_INFINITY): Promise<Prepared> {
  const { model, history, reader } = asking;
  const identity = digest(`${model.provider} ${model.baseUrl} ${model.model}`, 12);
  const wrote = (entry: HistoryEntry | undefined): boolean => originOf(entry).model === identity;
  // A turn goes on as it began, however long it waited for an approval.
  const last = history.at(-1);
  const { day = new Date().toISOString().slice(0, 10), reasoning = model.reasoning } = wrote(last)
    ? originOf(last)
    : {};

  const choice = chooseTools(asking.tools, callsIn(history), model.contextTokens);
  const instructions = asking.instructions.filter(({ server }) => !choice.searching || choice.servers.has(server));
  const system = systemPrompt(day, model.instructions, instructions, asking.absences, {
    personal: asking.standing.instructions,
    project: asking.project,
  });
  const free = model.contextTokens * usableShare - choice.tokens - estimateTokens(system);
  const { entries, covered } = await fitHistory(
    history,
    Math.min(Math.max(free, model.contextTokens / 4), mostHistory),
    asking,
  );
  const tools = [...choice.definitions, ...readingTools(entries, asking, choice.definitions.length > 0)];

  // Claude binds its reasoning to all that came before it, and refuses it once a policy edit or a summary changes that.
  const bound = isClaude(model);
  const binding = bound
    ? digest(
        [
          system,
          choice.mark,
          tools.map(({ name }) => name),
          covered,
          model.contextTokens,
          model.images,
          model.pdfs,
          reader.wary,
        ].join('\n'),
        12,
      )
    : '';
  const accepts = (entry: HistoryEntry): boolean => wrote(entry) && originOf(entry).binding === binding;
  const messages = buildMessages(entries, { reader, table: ToolTable.of(asking.tools), wrote, accepts });
  // Nor does it start to think in the middle of a turn whose thinking it cannot see.
  const thinks = bound && last?.role === 'assistant' && !accepts(last) ? 'default' : reasoning;

  return {
    request: { prompt: [{ role: 'system', content: system }, ...messages], tools, reasoning: thinks },
    origin: { model: identity, binding, day, reasoning: thinks, fromSummary: covered > 0 },
    offered: [...new Set([...choice.servers, ...instructions.map(({ server }) => server)])],
    hasMedia: entries.some((entry) => entry.parts.some((part) => reader.read(part, entry).media.length > 0)),
    historyTokens: entries.reduce((sum, entry) => sum + reader.tokensOf(entry), 0),
  };
}

/** The host's tools for reading on and calculating, offered only once there is something to read. */
function readingTools(
  entries: readonly HistoryEntry[],
  { reader, model, project }: Asking,
  hasOthers: boolean,
): LanguageModelV3FunctionTool[] {
  const calls = callsIn(entries);
  const cut = entries.some((entry) => entry.parts.some((part) => reader.read(part, entry).cut));
  const linked = calls.some(({ result }) => result.content.some((block) => block.type === 'resource_link'));
  // Bedrock takes calls in the history only from a request that has a tool.
  const needsOne = model.provider === 'bedrock' && !hasOthers && calls.length > 0;
  // A project's file that was sent at once may since have been summarised.
  const listed = Boolean(project?.files.length);
  return [
    ...(cut || listed || needsOne ? [readResultDefinition] : []),
    ...(linked ? [readResourceDefinition] : []),
    ...(reader.tables.length > 0 ? [queryDataDefinition] : []),
  ];
}
