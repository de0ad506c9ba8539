import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq } from 'drizzle-orm';
import { inOrg } from '@/db/in-org';
import { conversations } from '@/db/schema/conversations';
import { signalOthers } from '@/db/signals';
import { publishLive } from '@/lib/host/conversations/updates';
import { log } from '@/lib/platform/log';
import type { Run } from './run';

const SHARE_EVERY_MS = 80;

async function share(run: Run): Promise<void> {
  const held = and(eq(conversations.id, run.id), eq(conversations.fence, run.fence));
  await sleep(SHARE_EVERY_MS);
  const live = structuredClone(run.live);
  await inOrg(run.orgId, (tx) => tx.update(conversations).set({ live }).where(held));
  signalOthers('live', run.id);
  if (JSON.stringify(live) !== JSON.stringify(run.live)) await share(run);
}

/** Shows the draft and progress to watchers: directly on this replica, and through the row while another watches. */
export function showLive(run: Run): void {
  publishLive(run.id, run.live);
  if (run.sharing || run.watchedUntil < Date.now()) return;
  run.sharing = true;
  share(run)
    .catch((err: unknown) => log.warn({ err }, 'could not share a draft'))
    .finally(() => {
      run.sharing = false;
    });
}
