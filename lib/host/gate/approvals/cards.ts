import { and, eq, inArray, isNull, ne, or, type SQL, sql } from 'drizzle-orm';
import { inOrg, type Tx } from '@/db/in-org';
import { pendings } from '@/db/schema/approvals';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { conflict, notFound, parse } from '@/lib/platform/errors';
import type { OpenCall } from '../call';
import { type Card, hasExpired, isOpen, type PendingView, presentCard } from '../card';
import type { Door, Locked } from '../door';
import type { Ledger } from '../ledger';

/** A person's own cards, and other people's that wait for one of their groups, unless they answered for another. */
export function answerableBy({ memberId, groups }: Pick<Actor, 'memberId' | 'groups'>): SQL | undefined {
  const unanswered = sql`not exists (select from ${pendings} stage where stage.conversation_id = pendings.conversation_id
    and stage.ask_id = pendings.ask_id and stage.answered_by = ${memberId})`;
  return or(
    and(eq(pendings.memberId, memberId), isNull(pendings.group)),
    and(ne(pendings.memberId, memberId), inArray(pendings.group, groups), unanswered),
  );
}

/** What waits for this person, newest first. */
export async function listPending(actor: Actor, input: unknown): Promise<Page<PendingView>> {
  authorise(actor, 'chat');
  const page = parse(IdPageQuery, input);
  const open = sql`state = 'open' and expires_at > now()`;
  const { items, next } = await inOrg(actor.orgId, (tx) =>
    newestFirst(tx.select().from(pendings), pendings.id, page, and(open, answerableBy(actor))),
  );
  return { items: (items as Card[]).map(presentCard), next };
}

type What = 'approval' | 'question';

/** The card's place and state, if this person may see it. */
async function findCard(tx: Tx, actor: Actor, id: string, what: What): Promise<Pick<Card, 'conversationId' | 'state'>> {
  const { conversationId, memberId, group, kind, state } = pendings;
  const [card] = await tx
    .select({ conversationId, memberId, group, kind, state })
    .from(pendings)
    .where(eq(pendings.id, parseId(id, what)));
  if (!card || !isShownTo(actor, card, what)) throw notFound(what);
  return card;
}

function isShownTo({ memberId, groups }: Actor, card: Pick<Card, 'memberId' | 'group' | 'kind'>, what: What): boolean {
  if ((card.kind === 'approval') !== (what === 'approval')) return false;
  return card.memberId === memberId || (card.group !== null && groups.includes(card.group));
}

/** Locks the conversation that a card belongs to. */
export async function lockForCard(door: Door, tx: Tx, actor: Actor, id: string, what: What): Promise<Locked> {
  const locked = await door.lock(tx, (await findCard(tx, actor, id, what)).conversationId);
  if (!locked) throw notFound(what);
  return locked;
}

const CLOSED_AS = {
  approved: 'was already answered',
  declined: 'was already declined',
  cancelled: 'was cancelled',
  expired: 'has expired',
};

/** A card in that conversation that can still be answered, and its call. */
export async function answerableCard(
  ledger: Ledger,
  actor: Actor,
  id: string,
  what: What,
): Promise<{ card: Card; call: OpenCall }> {
  const card = ledger.cards.find((candidate) => candidate.id === id.toLowerCase());
  if (card && !isShownTo(actor, card, what)) throw notFound(what);
  const call = card && ledger.openCall(card.callId);
  if (card && call && isOpen(card) && !hasExpired(card)) return { card, call };
  // The ledger has only the cards of open calls.
  const closed = card ?? (await findCard(ledger.tx, actor, id, what));
  if (closed.conversationId !== ledger.conversationId) throw notFound(what);
  const state = closed.state === 'open' ? 'expired' : closed.state;
  throw conflict('no_longer_open', `This ${what} ${CLOSED_AS[state]}.`, { state });
}
