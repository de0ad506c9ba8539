import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { fromNow } from '@/db/from-now';
import { inOrg, only, type Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { conversations } from '@/db/schema/conversations';
import { releases } from '@/db/schema/two-people';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { objectionTo } from '@/lib/host/base/two-people/independence';
import { emailOf } from '@/lib/host/identity/members/email-of';
import { fieldProblem } from '@/lib/host/identity/members/fields';
import { lockMembership } from '@/lib/host/identity/members/guards';
import { conflict, notFound, type Problem, parse } from '@/lib/platform/errors';
import { limits } from '@/lib/platform/limits';
import { isAnyOf } from '../find/any-of';
import { Reason } from './reason';

const MOST_CONVERSATIONS = 500;

export const NewRelease = z.strictObject({
  conversations: z
    .array(z.string().trim().toLowerCase().pipe(z.guid('This is not the id of a conversation.')))
    .min(1, 'Name at least one conversation, by its id.')
    .max(MOST_CONVERSATIONS, `A release names at most ${MOST_CONVERSATIONS} conversations.`),
  reason: Reason,
});

type Row = typeof releases.$inferSelect;

export type ReleaseView = Pick<Row, 'id' | 'memberId' | 'reason' | 'createdAt' | 'expiresAt' | 'answeredAt'> & {
  state: Row['state'] | 'expired';
  requester: string;
  answeredBy: string | null;
  conversations: { id: string; memberId: string; email: string | null }[];
};

const { id, memberId, reason, createdAt, expiresAt, answeredAt } = releases;
const view = {
  ...{ id, memberId, reason, createdAt, expiresAt, answeredAt, conversations: releases.conversations },
  state: sql<ReleaseView['state']>`case when ${releases.state} in ('open', 'approved') and ${expiresAt} <= now()
    then 'expired' else ${releases.state} end`,
  requester: emailOf(memberId),
  answeredBy: emailOf(releases.answeredBy),
};

async function withAuthors(
  tx: Tx,
  rows: (Omit<ReleaseView, 'conversations'> & Pick<Row, 'conversations'>)[],
): Promise<ReleaseView[]> {
  const ids = new Set(rows.flatMap((row) => row.conversations.map((each) => each.memberId)));
  const authors = await tx
    .select({ id: members.id, email: members.email })
    .from(members)
    .where(isAnyOf(members.id, [...ids]));
  const emails = new Map(authors.map((author) => [author.id, author.email]));
  return rows.map((row) => ({
    ...row,
    conversations: row.conversations.map((each) => ({ ...each, email: emails.get(each.memberId) ?? null })),
  }));
}

export async function loadRelease(tx: Tx, wanted: string): Promise<ReleaseView> {
  const [release] = await withAuthors(
    tx,
    await tx
      .select(view)
      .from(releases)
      .where(eq(id, parseId(wanted, 'release'))),
  );
  if (!release) throw notFound('release');
  return release;
}

const STATE_IN_WORDS = {
  open: 'has not been approved yet',
  approved: 'was already approved',
  declined: 'was declined',
  withdrawn: 'was withdrawn',
  expired: 'has expired. Ask for it again',
};

export const wrongState = ({ state }: ReleaseView): Problem =>
  conflict(state === 'open' ? 'not_approved' : 'no_longer_open', `This release ${STATE_IN_WORDS[state]}.`, { state });

export async function listReleases(actor: Actor, query: unknown): Promise<Page<ReleaseView>> {
  authorise(actor, 'audit:restricted');
  const page = parse(IdPageQuery, query);
  return inOrg(actor.orgId, async (tx) => {
    const { items, next } = await newestFirst(tx.select(view).from(releases), id, page);
    return { items: await withAuthors(tx, items), next };
  });
}

/** `objection` is why the reader may not be the second person of one that is open. */
export async function getRelease(actor: Actor, wanted: string): Promise<ReleaseView & { objection: string | null }> {
  authorise(actor, 'audit:restricted');
  return inOrg(actor.orgId, async (tx) => {
    const release = await loadRelease(tx, wanted);
    const objection = release.state === 'open' ? await objectionTo(tx, actor.memberId, release) : null;
    return { ...release, objection: objection?.message ?? null };
  });
}

export async function requestRelease(actor: Actor, input: unknown): Promise<ReleaseView> {
  authorise(actor, 'audit:restricted');
  const asked = parse(NewRelease, input);
  return inOrg(actor.orgId, async (tx) => {
    const found = await tx
      .select({ id: conversations.id, memberId: conversations.memberId })
      .from(conversations)
      .where(isAnyOf(conversations.id, asked.conversations))
      .orderBy(conversations.id);
    const unknown = asked.conversations.find((wanted) => !found.some((each) => each.id === wanted));
    if (unknown) {
      const message = `There is no conversation ${unknown}. It may have been deleted while its author was not on hold.`;
      throw fieldProblem(404, 'not_found', 'conversations', message);
    }
    const payload = { reason: asked.reason, conversations: found };
    const values = { ...payload, memberId: actor.memberId, expiresAt: fromNow(limits().proposalMs) };
    const { id: subject } = only(await tx.insert(releases).values(values).returning({ id }));
    await record(tx, { type: 'release.requested', actor, subject, restricted: true, payload });
    return loadRelease(tx, subject);
  });
}

export async function approveRelease(actor: Actor, wanted: string): Promise<ReleaseView> {
  authorise(actor, 'audit:restricted');
  return inOrg(actor.orgId, async (tx) => {
    await lockMembership(tx);
    const release = await loadRelease(tx, wanted);
    if (release.state !== 'open') throw wrongState(release);
    const objection = await objectionTo(tx, actor.memberId, release);
    if (objection) throw objection;
    const answer = { answeredBy: actor.memberId, answeredAt: sql`now()`, expiresAt: fromNow(limits().releaseMs) };
    const payload = only(
      await tx
        .update(releases)
        .set({ state: 'approved', ...answer })
        .where(eq(id, release.id))
        .returning({ expiresAt }),
    );
    await record(tx, { type: 'release.approved', actor, subject: release.id, payload });
    return loadRelease(tx, release.id);
  });
}

/** Ends a release, approved or not. By the person who asked, that withdraws it. */
export async function declineRelease(actor: Actor, wanted: string): Promise<ReleaseView> {
  authorise(actor, 'audit:restricted');
  return inOrg(actor.orgId, async (tx) => {
    await lockMembership(tx);
    const release = await loadRelease(tx, wanted);
    if (release.state !== 'open' && release.state !== 'approved') throw wrongState(release);
    const state = release.memberId === actor.memberId ? 'withdrawn' : 'declined';
    await tx
      .update(releases)
      .set({ state, answeredBy: actor.memberId, answeredAt: sql`now()` })
      .where(eq(id, release.id));
    await record(tx, { type: `release.${state}`, actor, subject: release.id });
    return loadRelease(tx, release.id);
  });
}
