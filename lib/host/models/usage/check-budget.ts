import { and, eq, sql } from 'drizzle-orm';
import { only, type Tx } from '@/db/in-org';
import { spending } from '@/db/schema/usage';
import type { Standing } from '@/lib/host/base/access/standing';
import { conflict } from '@/lib/platform/errors';
import { anyOf } from '@/lib/platform/words';
import { type ModelEntry, modelsAt, usableModels } from '../load';
import { nextMonth, thisMonth } from './calendar';
import { formatMoney } from './money';
import { percentOf, shareOf, warnAt } from './share';
import { isFree } from './usage';

/** The budget that is nearest to its end, once it is near enough to mention. */
export async function budgetState(tx: Tx, standing: Standing): Promise<{ spent: boolean; message: string } | null> {
  const { orgBudget, memberBudget, memberId } = standing;
  if (orgBudget === null && memberBudget === null) return null;
  const mine = eq(spending.memberId, memberId);
  const used = only(
    await tx
      .select({
        org: sql`coalesce(sum(${spending.cost}), 0)`.mapWith(Number),
        member: sql`coalesce(sum(${spending.cost}) filter (where ${mine}), 0)`.mapWith(Number),
      })
      .from(spending)
      .where(and(eq(spending.month, thisMonth), orgBudget === null ? mine : undefined)),
  );
  const [orgShare, memberShare] = [shareOf(used.org, orgBudget), shareOf(used.member, memberBudget)];
  const share = Math.max(orgShare, memberShare);
  if (share < warnAt) return null;

  // The size of the organisation's budget is not every member's business.
  const { currency } = (await modelsAt(tx, standing.catalogVersion)).settings;
  const budget =
    orgShare > memberShare || memberBudget === null
      ? 'Your organisation’s monthly budget'
      : `Your monthly budget of ${formatMoney(memberBudget, currency)}`;
  const renewal = nextMonth(new Date()).toLocaleDateString('en-GB', { day: 'numeric', month: 'long', timeZone: 'UTC' });
  if (share < 1) {
    const then = `At 100%, models that have a price stop until ${renewal}, unless an admin raises it.`;
    return { spent: false, message: `${budget} is ${percentOf(share)}% used. ${then}` };
  }
  const free = (await usableModels(tx, standing)).filter((model) => isFree(model.prices) && !model.scripted);
  const sentences = [
    `${budget} is used up. It starts again on ${renewal}, or an admin can raise it under Usage in the console.`,
    ...(free.length > 0 ? [`You can still use ${anyOf(free.map(({ name }) => name))}.`] : []),
  ];
  return { spent: true, message: sentences.join(' ') };
}

/** A model that costs nothing counts towards no budget, and so no budget stops it. */
export async function checkBudget(tx: Tx, standing: Standing, model: Pick<ModelEntry, 'prices'>): Promise<void> {
  if (isFree(model.prices)) return;
  const state = await budgetState(tx, standing);
  if (state?.spent) throw conflict('budget_spent', state.message);
}
