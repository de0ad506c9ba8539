import { APP_ROLE } from './access';
import { queriesOn } from './connection';
import { awaitWrites, type Run } from './driver';
import type { Tx } from './in-org';
import { ORG_SETTING } from './schema/columns';

/**
 * Visits every organisation inside one transaction of the owner's, each under row-level security, for an operator's
 * change that must be all or nothing. No replica runs meanwhile, so effects meant for after the commit are dropped.
 */
export async function eachOrg(run: Run, work: (tx: Tx) => Promise<void>): Promise<number> {
  const ids = (await run('select id from orgs', [], 'all')).flat() as string[];
  await run(`select set_config('role', ${APP_ROLE}, true)`, [], 'all');
  for (const orgId of ids) {
    await run(`select set_config('${ORG_SETTING}', $1, true)`, [orgId], 'all');
    await work(Object.assign(queriesOn(run), { orgId, committed: [], commitWith: awaitWrites, holdsOnCommit: 0 }));
  }
  await run(`select set_config('role', 'none', true)`, [], 'all');
  return ids.length;
}
