import { z } from 'zod';
import { inOrg } from '@/db/in-org';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { conflict, invalid, parse } from '@/lib/platform/errors';
import type { ServedFile } from '@/lib/platform/file-response';
import { limits } from '@/lib/platform/limits';
import { loadContent } from '../conversations/content';
import { findCall } from '../conversations/find-call';
import { ownThread, pathTo, type Thread } from '../conversations/thread';
import { projectFilesFor, withProjectFiles } from '../projects/in-turn';
import { historyOf } from '../turn/request';
import { markOf, packedFiles, type QueryResult, tablesNamedIn, tablesOfBranch } from './query-data';
import { onQueryThread } from './query-thread';
import type { TableFormat } from './write-table';

const MEDIA_TYPES = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};
const MOST = { rows: 200_000, bytes: 16 * 2 ** 20 };

export const FormatQuery = z.object({ format: z.enum(['csv', 'xlsx']).default('csv') });

export const TableToWrite = z.strictObject({
  ...FormatQuery.shape,
  columns: z.array(z.string()).min(1).max(2_000),
  // Zod would hold up the replica over a million cells.
  rows: z
    .array(z.any())
    .max(MOST.rows)
    .refine((rows) => rows.every(isRow), 'Give each row as a list of texts, numbers and nulls.')
    .describe('Each a list of texts, numbers and nulls.'),
});

const isRow = (row: unknown): boolean =>
  Array.isArray(row) &&
  row.length <= 2_000 &&
  row.every((cell) => cell === null || typeof cell === 'string' || typeof cell === 'number');

const served = (bytes: Uint8Array, format: TableFormat): ServedFile => ({
  name: `table.${format}`,
  mediaType: MEDIA_TYPES[format],
  inline: false,
  body: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
});

/** Rows that the person already has, such as a table in an answer, as a file. Nothing is stored. */
export async function downloadTable(actor: Actor, input: unknown): Promise<ServedFile> {
  authorise(actor, 'chat');
  const table = parse(TableToWrite, input);
  return served(await onQueryThread(actor.memberId, 'write', table), table.format);
}

export async function downloadQueryResult(
  actor: Actor,
  id: string,
  callId: string,
  input: unknown,
): Promise<ServedFile> {
  authorise(actor, 'chat');
  return queryResultIn(actor, await ownThread(actor, id), callId, input);
}

/**
 * All the rows of a query, in a thread that the person may read. If only the first were kept, it runs again on the
 * tables that its branch had then.
 */
export async function queryResultIn(actor: Actor, thread: Thread, callId: string, input: unknown): Promise<ServedFile> {
  const { orgId, memberId } = actor;
  const { format } = parse(FormatQuery, input);
  const { message, call } = findCall(thread, callId);
  if (call.kind !== 'host' || call.tool !== 'query_data' || call.state !== 'done')
    throw invalid('not_a_query', 'Only a call of query_data that succeeded has rows to download.');
  const place = { orgId, conversationId: thread.conversation.id };
  const before = pathTo(thread.messages, message.parentId);
  await loadContent(place, [...before, message]);
  const kept = call.result?.structuredContent as QueryResult | undefined;
  if (kept && !kept.more) return served(await onQueryThread(memberId, 'write', { ...kept, format }), format);

  const sql = String(call.arguments?.sql);
  // A copy of a shared chat is in no project, but its messages say which one they were answered with.
  const projectId = before.findLast(({ role }) => role === 'user')?.projects.at(-1);
  const project = await inOrg(orgId, (tx) => projectFilesFor(tx, actor, projectId));
  const named = tablesNamedIn(sql, await tablesOfBranch(place, withProjectFiles(historyOf(place, before), project)));
  if (markOf(named) !== kept?.tablesMark)
    throw conflict(
      'tables_changed',
      'The project’s files that this query ran with have changed, or are no longer shared with you. Ask for it again.',
    );
  const job = { sql, files: await packedFiles(place, named), most: MOST, limits: limits(), format };
  return served(await onQueryThread(memberId, 'queryAndWrite', job, { endAfter: true }), format);
}
