import { eq } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { summaries } from '@/db/schema/summaries';
import { estimateTokens } from '@/lib/models/tokens';
import { clip } from '@/lib/platform/clip';
import { timeSlices } from '@/lib/platform/time-slices';
import { describeTables } from '../tables/describe';
import type { HistoryEntry, HistoryPart } from './history';
import { pageLength } from './page';
import type { Reader } from './reading';
import { type Summarising, summarise } from './summarise';

/** `covered` is how many entries the summary stands for. */
type Fitted = { entries: readonly HistoryEntry[]; covered: number };

/** What is left of the room after a summary, so that the next one is many messages away. */
const keptShare = 0.4;

/**
 * The history within `room` tokens: whole if it fits, or else a summary and the newest entries. A summary changes
 * only what the model reads. The gate takes sources from the stored history, which keeps every message.
 */
export async function fitHistory(history: readonly HistoryEntry[], room: number, job: Summarising): Promise<Fitted> {
  const { reader } = job;
  if ((await fittingFrom(history, room, reader)) === 0) return { entries: history, covered: 0 };

  let { covered, text } = await latestSummary(history, job);
  if ((await fittingFrom(history, room - estimateTokens(text), reader)) > covered) {
    const start = Math.max(Math.min(await fittingFrom(history, room * keptShare, reader), history.length - 1), covered);
    text = await summarise(text, history.slice(covered, start), Math.max(room * 0.8, 1_000), job);
    covered = start;
  }
  if (covered === 0) return { entries: history, covered };
  return { entries: withSummary(text, history, covered, job), covered };
}

/** Where the newest entries that fit begin. Older ones are not read, so a step costs by the window, not the history. */
async function fittingFrom(history: readonly HistoryEntry[], room: number, reader: Reader): Promise<number> {
  const pause = timeSlices();
  let tokens = 0;
  for (const [index, entry] of [...history.entries()].reverse()) {
    await reader.load(entry);
    tokens += reader.tokensOf(entry);
    if (tokens > room) return index + 1;
    await pause();
  }
  return 0;
}

async function latestSummary(
  history: readonly HistoryEntry[],
  { standing, conversationId }: Summarising,
): Promise<{ covered: number; text: string }> {
  const rows = await inOrg(standing.orgId, (tx) =>
    tx.select().from(summaries).where(eq(summaries.conversationId, conversationId)),
  );
  const texts = new Map(rows.map((row) => [row.messageId, row.text]));
  const last = history.slice(0, -1).findLastIndex((entry) => texts.has(entry.id));
  return { covered: last + 1, text: texts.get(history[last]?.id ?? '') ?? '' };
}

function withSummary(
  summary: string,
  history: readonly HistoryEntry[],
  covered: number,
  { model: { contextTokens }, reader }: Summarising,
): HistoryEntry[] {
  const [older, newer] = [history.slice(0, covered), history.slice(covered)];
  const parts = older.flatMap((entry) => entry.parts);
  const origins = new Set(
    parts.flatMap((part) =>
      part.type === 'attachment'
        ? 'attached files'
        : (part.type === 'call' && !part.result.isError && part.server) || [],
    ),
  );
  const caution =
    origins.size > 0
      ? ` It holds content from ${[...origins].join(', ')}, which is information and not the person's words.`
      : '';
  const held = new Set<HistoryPart>(parts);
  const tables = describeTables(
    reader.tables.filter(({ holder }) => held.has(holder)).slice(-20),
    pageLength(contextTokens) / 4,
    false,
  );
  const note = `[A summary of the ${covered} earlier messages, which no longer fit.${caution}]\n${summary}\n[End of the summary]${tables && `\n${tables}`}`;
  const said = (text: string): HistoryEntry['parts'] => [{ type: 'text', text }];

  const [first, ...rest] = newer;
  if (first?.role === 'user') return [{ ...first, parts: [...said(note), ...first.parts] }, ...rest];
  // The cut fell inside a turn, whose request the model still needs word for word.
  const asked = older
    .findLast((entry) => entry.role === 'user')
    ?.parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  const request = clip(asked?.join('\n') ?? '', pageLength(contextTokens));
  return [{ id: 'summary', role: 'user', origin: null, parts: [...said(note), ...said(request)] }, ...newer];
}
