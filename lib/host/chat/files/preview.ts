import { eq, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg } from '@/db/in-org';
import { attachments } from '@/db/schema/attachments';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { loadStanding } from '@/lib/host/base/access/standing';
import { findModel, type ModelEntry, usableModels } from '@/lib/host/models/load';
import { notFound, parse } from '@/lib/platform/errors';
import { formFor } from '../attachments/form';
import { withReport } from '../attachments/reports';
import { findAttachment } from '../attachments/stored';
import { isLeftToQueries, pageLength } from '../context/page';
import { carriesResultImages } from '../context/result-text';
import { loadContent } from '../conversations/content';
import { findCall } from '../conversations/find-call';
import { presentResult } from '../conversations/present-result';
import type { Thread } from '../conversations/thread';
import { ownThread } from '../conversations/thread';
import type { TableFacts } from '../tables/table';
import { EMPTY_REPORT, type FileNotice, noticesOf, type Report } from './report';

/** How a model reads a file, for the person to check. `start` is the start of its text. */
export type Preview = {
  notices: FileNotice[];
  hidden: string[];
  tables: Omit<TableFacts, 'sample'>[];
  start: string;
  length: number;
};

export const PreviewQuery = z.object({
  model: z.string().optional().describe('By default, the one that a new chat would use.'),
  among: z.coerce.number().int().min(1).default(1).describe('How many files and results its message has.'),
});

async function modelFor({ orgId, memberId }: Actor, name: string | undefined): Promise<ModelEntry | undefined> {
  const usable = await inOrg(orgId, async (tx) => usableModels(tx, await loadStanding(tx, memberId)));
  return name ? findModel(usable, name) : usable[0];
}

function previewOf(report: Report, more: FileNotice[]): Preview {
  const { hidden, start, length } = report;
  const tables = report.tables.map(({ sample: _sample, ...table }) => table);
  return { notices: [...more, ...noticesOf(report)], hidden, tables, start, length };
}

function cutNotices(model: ModelEntry, length: number, place: { attached: boolean; among: number }): FileNotice[] {
  const first = pageLength(model.contextTokens, place);
  const [given, all] = [first, length].map((count) => count.toLocaleString('en'));
  const text = `${model.name} is given the first ${given} of its ${all} characters. It can read on, and may not: ask it to.`;
  return length > first ? [{ label: 'Cut', text }] : [];
}

const unseen = (text: string): FileNotice => ({ label: 'The model cannot see it', text });

export async function previewAttachment(actor: Actor, id: string, input: unknown): Promise<Preview> {
  authorise(actor, 'chat');
  return previewAmong(actor, id, eq(attachments.memberId, actor.memberId), input);
}

/** The file, if it is among the `readable`. A project's is in no message, and is read as text. */
export async function previewAmong(actor: Actor, id: string, readable: SQL, input: unknown): Promise<Preview> {
  const { orgId } = actor;
  const row = await findAttachment(orgId, id, readable);
  const { model: name, among } = parse(PreviewQuery, input);
  const [{ report, ...file }, model] = [await withReport(orgId, row), await modelFor(actor, name)];
  if (!model || row.projectId) return previewOf(report, []);
  const form = formFor({ ...file, hasText: report.length > 0 }, model, among);
  if (form.as === 'text')
    return previewOf(
      report,
      isLeftToQueries(report) ? [] : cutNotices(model, report.length, { attached: true, among }),
    );
  const whole = { ...report, scanned: undefined, notices: [] };
  return previewOf(whole, form.as === 'nothing' ? [unseen(`It is not sent: ${form.why}. ${form.next}`)] : []);
}

export async function previewResultFile(
  actor: Actor,
  { id, callId, block }: Record<'id' | 'callId' | 'block', string>,
  input: unknown,
): Promise<Preview> {
  authorise(actor, 'chat');
  return previewResultIn(actor, await ownThread(actor, id), { callId, block }, input);
}

/** One block of a call's result, in a thread that the person may read. */
export async function previewResultIn(
  actor: Actor,
  thread: Thread,
  { callId, block }: Record<'callId' | 'block', string>,
  input: unknown,
): Promise<Preview> {
  const { id } = thread.conversation;
  const { message, call } = findCall(thread, callId);
  if (!/^(\d+|structured)$/.test(block)) throw notFound('result');
  await loadContent({ orgId: actor.orgId, conversationId: id }, [{ ...message, calls: [call] }]);
  const model = await modelFor(actor, parse(PreviewQuery, input).model);
  const report = call.excerpt?.reports?.[block];
  const place = { attached: message.role === 'user', among: message.calls.length };
  if (report) return previewOf(report, model ? cutNotices(model, report.length, place) : []);

  const shown = call.excerpt?.shown ?? (call.result && presentResult(id, call.id, call.result));
  const kind = shown?.blocks.find((each) => 'href' in each && each.href?.endsWith(`/${block}`))?.type;
  const isSeen = !model || kind !== 'image' || (model.images && (place.attached || carriesResultImages(model)));
  return previewOf(
    EMPTY_REPORT,
    isSeen ? [] : [unseen(`${model.name} is told that there is a picture here, and cannot see it.`)],
  );
}
