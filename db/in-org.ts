import { limits } from '@/lib/platform/limits';
import { log } from '@/lib/platform/log';
import { APP_ROLE } from './access';
import { driver, type Queries, queriesOn } from './connection';
import { awaitWrites, type CommitWith } from './driver';
import { ORG_SETTING } from './schema/columns';

/** A transaction that sees one organisation's rows. */
export type Tx = Queries & { orgId: string; committed: (() => void)[]; commitWith: CommitWith; holdsOnCommit: number };

// Everything is local to the transaction, so that a pooler can hand the connection on.
const ENTER = `select set_config('role', ${APP_ROLE}, true), set_config('${ORG_SETTING}', $1, true),
  set_config('statement_timeout', $2, true), set_config('lock_timeout', $3, true),
  set_config('idle_in_transaction_session_timeout', $4, true)`;

/** Runs `work` under a role that row-level security binds to the organisation. Never nest it, or call out inside it. */
export async function inOrg<T>(orgId: string, work: (tx: Tx) => Promise<T>): Promise<T> {
  const { statementMs, lockMs, idleTransactionMs } = limits();
  const database = driver();
  // PGlite has one session, which an idle timeout would end for good.
  const idleMs = database.kind === 'embedded' ? 0 : idleTransactionMs;
  const committed: (() => void)[] = [];
  const result = await database.transaction(async (run, commitWith) => {
    // Statements run in the order sent, and a failed one aborts the rest, so the first query need not wait for this.
    const entered = run(ENTER, [orgId, `${statementMs}`, `${lockMs}`, `${idleMs}`], 'all');
    entered.catch(() => undefined);
    // Asked once the writes have been started, since starting one may call `commitLater`.
    const commitUnlessLater: CommitWith = (writes) => (tx.holdsOnCommit > 0 ? awaitWrites : commitWith)(writes);
    const tx: Tx = Object.assign(queriesOn(run), { orgId, committed, commitWith: commitUnlessLater, holdsOnCommit: 0 });
    const value = await work(tx);
    await entered;
    return value;
  });
  for (const effect of committed) {
    try {
      effect();
    } catch (err) {
      log.error({ err }, 'an effect failed after its transaction had committed');
    }
  }
  return result;
}

/** Runs `effect` once the transaction has committed, and never if it rolls back. If it throws, the rest still run. */
export function afterCommit(tx: Tx, effect: () => void): void {
  tx.committed.push(effect);
}

/**
 * For a write that is not sent at once, which a COMMIT must not overtake. Call it before the first `await`.
 * Returns the function that lifts this hold. Without it, the COMMIT comes by itself when the work ends.
 */
export function commitLater(tx: Tx): () => void {
  tx.holdsOnCommit++;
  return () => void tx.holdsOnCommit--;
}

/** The one row that a statement is certain to return. */
export function only<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error('A statement returned no row.');
  return row;
}
