import { and, eq, isNotNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { attachments } from '@/db/schema/attachments';
import { conversations } from '@/db/schema/conversations';
import { holds, retention } from '@/db/schema/retention';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { isOnHold, lockHolds } from '@/lib/host/base/holds';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { emailOf } from '@/lib/host/identity/members/email-of';
import { fieldProblem, TypedEmail } from '@/lib/host/identity/members/fields';
import { findMemberId } from '@/lib/host/identity/members/view';
import { conflict, forbidden, notFound, parse } from '@/lib/platform/errors';
import { applyRetention } from '../retention/apply';
import { resumeErasures } from '../retention/erase-payloads';
import { Reason } from './reason';

export const NewHold = z.strictObject({
  member: TypedEmail.min(1, 'Give the member’s email address.').max(320).describe('An id or an email address'),
  reason: Reason,
});

export type HoldView = Pick<typeof holds.$inferSelect, 'id' | 'reason' | 'placedAt' | 'liftedAt'> & {
  member: string;
  email: string;
  placedBy: string;
  liftedBy: string | null;
};

/** Enough to name a conversation in a release. Its title is content, and is left out. */
export type HeldConversation = Pick<typeof conversations.$inferSelect, 'id' | 'createdAt' | 'updatedAt' | 'deletedAt'>;

const view = {
  ...{ id: holds.id, member: holds.memberId, email: emailOf(holds.memberId), reason: holds.reason },
  ...{ placedBy: emailOf(holds.placedBy), placedAt: holds.placedAt },
  ...{ liftedBy: emailOf(holds.liftedBy), liftedAt: holds.liftedAt },
};

async function loadHold(tx: Tx, id: string): Promise<HoldView> {
  const [hold] = await tx
    .select(view)
    .from(holds)
    .where(eq(holds.id, parseId(id, 'hold')));
  if (!hold) throw notFound('hold');
  return hold;
}

/** Admins read every envelope, and may be the one held. So only the restricted payload names the member. */
const recordedHold = ({ id, member, email, reason }: HoldView) => ({ hold: id, member, email, reason });

export async function listHolds(actor: Actor, query: unknown): Promise<Page<HoldView>> {
  authorise(actor, 'audit:restricted');
  const page = parse(IdPageQuery, query);
  return inOrg(actor.orgId, (tx) => newestFirst(tx.select(view).from(holds), holds.id, page));
}

export async function listHeldConversations(
  actor: Actor,
  holdId: string,
  query: unknown,
): Promise<Page<HeldConversation>> {
  authorise(actor, 'audit:restricted');
  const page = parse(IdPageQuery, query);
  const { id, memberId, createdAt, updatedAt, deletedAt } = conversations;
  return inOrg(actor.orgId, async (tx) => {
    const { member, liftedAt } = await loadHold(tx, holdId);
    if (liftedAt) return { items: [], next: null };
    const held = tx.select({ id, createdAt, updatedAt, deletedAt }).from(conversations);
    return newestFirst(held, id, page, eq(memberId, member));
  });
}

/** A member can be under several holds, one for each case. */
export async function placeHold(actor: Actor, input: unknown): Promise<HoldView> {
  authorise(actor, 'audit:restricted');
  const { member: given, reason } = parse(NewHold, input);
  return inOrg(actor.orgId, async (tx) => {
    const memberId = await findMemberId(tx, given);
    if (!memberId)
      throw fieldProblem(404, 'not_found', 'member', 'There is no such member. Check the list of members.');
    await lockHolds(tx);
    const { id } = only(await tx.insert(holds).values({ memberId, reason, placedBy: actor.memberId }).returning());
    const hold = await loadHold(tx, id);
    await record(tx, { type: 'hold.placed', actor, subject: id, restricted: true, payload: recordedHold(hold) });
    return hold;
  });
}

/** Returns how many conversations went. */
async function eraseWhatWasDeleted(tx: Tx, memberId: string): Promise<number> {
  await tx.delete(attachments).where(and(eq(attachments.memberId, memberId), isNotNull(attachments.deletedAt)));
  const gone = and(eq(conversations.memberId, memberId), isNotNull(conversations.deletedAt));
  return (await tx.delete(conversations).where(gone).returning({ id: conversations.id })).length;
}

/** For owners only, as it destroys evidence: with a member's last hold goes all that was kept only for it. */
export async function liftHold(actor: Actor, holdId: string): Promise<HoldView> {
  authorise(actor, 'owner');
  const lifted = await inOrg(actor.orgId, async (tx) => {
    // First, as a run of retention takes these two in this order.
    await tx.update(retention).set({ dueAt: sql`now()` });
    await lockHolds(tx);
    const hold = await loadHold(tx, holdId);
    const { id, member, placedBy, placedAt, liftedAt } = hold;
    if (liftedAt) throw conflict('no_longer_open', 'This hold has already been lifted.');
    if (member === actor.memberId && placedBy !== actor.email) {
      throw forbidden('You cannot lift a hold that someone else placed on you. Ask another owner.');
    }
    await tx.update(holds).set({ liftedBy: actor.memberId, liftedAt: sql`now()` }).where(eq(holds.id, id));
    const conversations = (await isOnHold(tx, member)) ? 0 : await eraseWhatWasDeleted(tx, member);
    await resumeErasures(tx, placedAt);
    const payload = { ...recordedHold(hold), conversations };
    await record(tx, { type: 'hold.lifted', actor, subject: id, restricted: true, payload });
    return loadHold(tx, id);
  });
  await applyRetention(actor.orgId);
  return lifted;
}
