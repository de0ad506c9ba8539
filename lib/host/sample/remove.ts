import { inOrg } from '@/db/in-org';
import { type Actor, authorise } from '../access/actor';
import { currentState } from '../catalog/state';
import { readModels } from '../models/load';
import { removeModel } from '../models/remove';
import { removeServers } from '../servers/remove';
import { isSampleUrl } from './addresses';

/** Removes the sample's model, its servers and their part of the policy. Conversations and the audit stay. */
export async function removeSample(actor: Actor): Promise<void> {
  authorise(actor, 'console:write');
  const { models } = await inOrg(actor.orgId, async (tx) => {
    const { catalog } = await currentState(tx, { lock: true });
    const sampleServers = [...catalog.servers.values()].filter(({ url }) => isSampleUrl(url));
    await removeServers(tx, actor, sampleServers);
    return readModels(tx);
  });
  for (const { name, baseUrl } of models) if (isSampleUrl(baseUrl ?? '')) await removeModel(actor, name);
}
