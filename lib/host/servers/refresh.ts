import { eq } from 'drizzle-orm';
import { inOrg, only } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { type Actor, authorise, PERMISSIONS } from '../access/actor';
import { checkServer } from '../catalog/check';
import { recheckVariants } from '../catalog/recheck-variants';
import { currentState, serverNamed } from '../catalog/state';
import { getServer } from './read';
import type { ServerView } from './views';

/** Probes and lists a server now. A failure is not an error of this request: it shows as the server's health. */
export async function refreshServer(actor: Actor, slug: string): Promise<ServerView> {
  authorise(actor, 'console:write');
  const server = serverNamed(await inOrg(actor.orgId, currentState), slug);
  await checkServer(actor.orgId, server.id, { depth: 'probe', by: actor.memberId });
  await recheckVariants(actor.orgId, server.id);
  return getServer(actor, slug);
}

/** Lists a server that was waiting for an admin's account, if the member who has just connected one is an admin. */
export async function refreshAfterSignIn(orgId: string, memberId: string, slug: string): Promise<void> {
  const { server, role } = await inOrg(orgId, async (tx) => ({
    server: (await currentState(tx)).catalog.servers.get(slug),
    ...only(await tx.select({ role: members.role }).from(members).where(eq(members.id, memberId))),
  }));
  if (server && server.health !== 'ok' && PERMISSIONS[role].includes('console:write')) {
    await checkServer(orgId, server.id, { depth: 'probe', by: memberId });
  }
}
