import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { proposals } from '@/db/schema/two-people';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, newestFirst, type Page, parseId } from '@/lib/host/base/paging';
import { objectionTo } from '@/lib/host/base/two-people/independence';
import { type Proposal, proposalState } from '@/lib/host/base/two-people/proposal';
import { emailOf } from '@/lib/host/identity/members/email-of';
import { notFound, parse } from '@/lib/platform/errors';
import { type Preview, preview } from '../policies/check';

export type ProposalView = Pick<
  Proposal,
  'id' | 'kind' | 'summary' | 'state' | 'revision' | 'memberId' | 'createdAt' | 'expiresAt' | 'answeredAt'
> & { author: string; answeredBy: string | null };

export type ProposalDetail = ProposalView & {
  before: unknown;
  after: unknown;
  /** While it is open, why the reader may not be its second person. */
  objection: string | null;
  /** For an open change to the policy, what publishing it would do. */
  preview: Preview | null;
};

export const ProposalQuery = IdPageQuery.extend({ state: z.enum(proposals.state.enumValues).optional() });

const { id, kind, summary, revision, memberId, createdAt, expiresAt, answeredAt } = proposals;
const view = {
  ...{ id, kind, summary, revision, memberId, createdAt, expiresAt, answeredAt },
  state: proposalState,
  author: emailOf(memberId),
  answeredBy: emailOf(proposals.answeredBy),
};

export async function loadProposal(tx: Tx, wanted: string): Promise<ProposalView> {
  const [found] = await tx
    .select(view)
    .from(proposals)
    .where(eq(id, parseId(wanted, 'proposal')));
  if (!found) throw notFound('proposal');
  return found;
}

export async function listProposals(actor: Actor, query: unknown): Promise<Page<ProposalView>> {
  authorise(actor, 'console:read');
  const { state, ...page } = parse(ProposalQuery, query);
  return inOrg(actor.orgId, (tx) =>
    newestFirst(tx.select(view).from(proposals), id, page, state && sql`${proposalState} = ${state}`),
  );
}

export async function getProposal(actor: Actor, wanted: string): Promise<ProposalDetail> {
  authorise(actor, 'console:read');
  const found = await inOrg(actor.orgId, async (tx) => {
    const proposal = await loadProposal(tx, wanted);
    const { difference } = only(
      await tx.select({ difference: proposals.difference }).from(proposals).where(eq(id, proposal.id)),
    );
    const objection = proposal.state === 'open' ? await objectionTo(tx, actor.memberId, proposal) : null;
    return {
      ...proposal,
      ...(difference as { before: unknown; after: unknown }),
      objection: objection?.message ?? null,
    };
  });
  const changesPolicy = found.state === 'open' && found.revision !== null;
  return {
    ...found,
    preview: changesPolicy ? await preview(actor, { kind: 'text', text: String(found.after) }) : null,
  };
}
