import { orgsToSeal } from '@/db/lookups/audit';
import type { Job } from '@/lib/platform/jobs';
import { limits } from '@/lib/platform/limits';
import { log } from '@/lib/platform/log';
import { sealAll } from './chain/seal';

export const auditJobs = (): Job[] => [forEachOrg('seal', limits().sweepMs, orgsToSeal, sealAll)];

/** One organisation's failure must not hold up the others. */
function forEachOrg(
  name: string,
  everyMs: number,
  due: () => Promise<string[]>,
  work: (orgId: string) => Promise<unknown>,
): Job {
  async function run(): Promise<void> {
    for (const orgId of await due()) {
      await work(orgId).catch((err: unknown) => log.error({ err, job: name, orgId }, 'job failed'));
    }
  }
  return { name, everyMs, run };
}
