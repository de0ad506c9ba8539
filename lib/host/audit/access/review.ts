import { createHash } from 'node:crypto';
import { desc, isNull } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { accessReviews, type ReviewedPerson } from '@/db/schema/access-reviews';
import { groups, members } from '@/db/schema/accounts';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { lineOfText } from '@/lib/host/base/line-of-text';
import { IdPageQuery, newestFirst, type Page } from '@/lib/host/base/paging';
import { currentPolicy, policyAt } from '@/lib/host/base/policy-in-force';
import { record } from '@/lib/host/base/record/record';
import { emailOf } from '@/lib/host/identity/members/email-of';
import { lockMembership } from '@/lib/host/identity/members/guards';
import type { Policy } from '@/lib/host/policy/compile';
import { changesSomething, type Effect } from '@/lib/host/policy/levels';
import { conflict, parse } from '@/lib/platform/errors';
import { sealAll } from '../chain/seal';
import { type Changes, changesBetween, type Snapshot } from './changes';
import { type Open, reachUnder } from './reach';

type Counts = { tools: number; writes: number; unaskedWrites: number };

/** `restricted` are those of the servers that hold restricted data. */
export type Access = Counts & { servers: string[]; restricted: string[] };

type SignOff = Pick<typeof accessReviews.$inferSelect, 'id' | 'revision' | 'digest' | 'note' | 'createdAt'> & {
  signedBy: string;
};

export type AccessReview = {
  revision: number;
  /** Of the revision and the people. A sign-off names it, so that what is signed is what was seen. */
  digest: string;
  /** What a member of that group alone can reach. The first, with no name, is for someone in none. */
  groups: (Access & { name: string | null; members: number })[];
  people: (Access & ReviewedPerson)[];
  last: SignOff | null;
  /** Since the last sign-off, if there is one. */
  changes: Changes | null;
};

export const NewSignOff = z.strictObject({
  digest: z.string('Give the `digest` of the review that you read.').trim(),
  note: lineOfText(1000).optional(),
});

const { id, revision, digest, note, createdAt } = accessReviews;
const signOffView = { id, revision, digest, note, createdAt, signedBy: emailOf(accessReviews.memberId) };

async function present(
  tx: Tx,
): Promise<{ revision: number; policy: Policy; people: ReviewedPerson[]; digest: string }> {
  const { revision, policy } = await currentPolicy(tx);
  const rows = await tx
    .select({ id: members.id, email: members.email, role: members.role, groups: members.groups })
    .from(members)
    .where(isNull(members.deactivatedAt))
    .orderBy(members.email);
  const people = rows.map((person) => ({ ...person, groups: person.groups.toSorted() }));
  return {
    revision,
    policy,
    people,
    digest: createHash('sha256')
      .update(JSON.stringify([revision, people]))
      .digest('hex'),
  };
}

const snapshotOf = (policy: Policy, people: ReviewedPerson[]): Snapshot => ({
  people,
  servers: [...policy.servers.keys()],
  reach: reachUnder(policy),
});

const counted = new WeakMap<Open[], Counts>();

function countsOf(open: Open[]): Counts {
  let counts = counted.get(open);
  if (!counts) {
    const tools = open.filter(({ kind }) => kind === 'tool');
    const writes = tools.filter(({ effect }) => changesSomething(effect as Effect));
    counts = {
      tools: tools.length,
      writes: writes.length,
      unaskedWrites: writes.filter(({ decision }) => decision === 'allow').length,
    };
    counted.set(open, counts);
  }
  return counts;
}

async function accessOf(
  { servers, reach }: Snapshot,
  person: Pick<ReviewedPerson, 'role' | 'groups'>,
): Promise<Access> {
  const access: Access = { servers: [], restricted: [], tools: 0, writes: 0, unaskedWrites: 0 };
  for (const server of servers) {
    const open = await reach(server, person);
    if (open.length === 0) continue;
    access.servers.push(server);
    if (open[0]?.data === 'restricted') access.restricted.push(server);
    for (const [name, count] of Object.entries(countsOf(open))) access[name as keyof Counts] += count;
  }
  return access;
}

/** Who can reach what under the published policy, in short, and what has changed since it was last signed off. */
export async function getAccessReview(actor: Actor): Promise<AccessReview> {
  authorise(actor, 'console:read');
  const { now, names, earlier } = await inOrg(actor.orgId, async (tx) => {
    const [last] = await tx
      .select({ ...signOffView, people: accessReviews.people })
      .from(accessReviews)
      .orderBy(desc(id))
      .limit(1);
    return {
      now: await present(tx),
      names: (await tx.select().from(groups).orderBy(groups.name)).map(({ name }) => name),
      earlier: last && { ...last, policy: await policyAt(tx, last.revision) },
    };
  });
  const snapshot = snapshotOf(now.policy, now.people);
  const review: AccessReview = {
    revision: now.revision,
    digest: now.digest,
    groups: [],
    people: [],
    last: null,
    changes: null,
  };
  for (const name of [null, ...names]) {
    const within = now.people.filter((person) =>
      name === null ? person.groups.length === 0 : person.groups.includes(name),
    );
    const access = await accessOf(snapshot, { role: 'member', groups: name === null ? [] : [name] });
    review.groups.push({ name, members: within.length, ...access });
  }
  for (const person of now.people) review.people.push({ ...person, ...(await accessOf(snapshot, person)) });
  if (!earlier) return review;
  const { policy, people, ...last } = earlier;
  return { ...review, last, changes: await changesBetween(snapshotOf(policy, people), snapshot) };
}

export async function signOffAccess(actor: Actor, input: unknown): Promise<SignOff> {
  authorise(actor, 'audit:restricted');
  const given = parse(NewSignOff, input);
  const signOff = await inOrg(actor.orgId, async (tx) => {
    await lockMembership(tx);
    const { revision, people, digest } = await present(tx);
    if (digest !== given.digest) {
      throw conflict(
        'access_changed',
        'Access has changed since you read this review, so nothing was signed. Read it again.',
      );
    }
    const signed = { digest, note: given.note || null };
    const row = only(
      await tx
        .insert(accessReviews)
        .values({ ...signed, revision, people, memberId: actor.memberId })
        .returning(),
    );
    await record(tx, {
      type: 'access.reviewed',
      actor,
      subject: row.id,
      policyRevision: revision,
      payload: { ...signed, people },
    });
    return { id: row.id, revision, ...signed, createdAt: row.createdAt, signedBy: actor.email };
  });
  await sealAll(actor.orgId);
  return signOff;
}

export async function listSignOffs(actor: Actor, query: unknown): Promise<Page<SignOff>> {
  authorise(actor, 'console:read');
  const page = parse(IdPageQuery, query);
  return inOrg(actor.orgId, (tx) => newestFirst(tx.select(signOffView).from(accessReviews), id, page));
}
