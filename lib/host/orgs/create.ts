import { z } from 'zod';
import { inOrg, only } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { newId } from '@/db/schema/columns';
import { orgs } from '@/db/schema/orgs';
import { record } from '@/lib/host/audit/record';
import { createKeys } from '@/lib/host/keys/keys';
import { issueToken } from '@/lib/host/tokens/issue';
import { parse } from '@/lib/platform/errors';

export const NewOrg = z.object({ slug: z.string(), name: z.string(), ownerEmail: z.email() });

export async function createOrg(input: unknown): Promise<{ slug: string; ownerToken: string }> {
  const { slug, name, ownerEmail } = parse(NewOrg, input);
  return inOrg(newId(), async (tx) => {
    await tx.insert(orgs).values({ id: tx.orgId, slug, name });
    await createKeys(tx);
    const owner = only(await tx.insert(members).values({ email: ownerEmail, role: 'owner' }).returning());
    await record(tx, { type: 'organisation.created', actor: null, payload: { after: { slug, name, ownerEmail } } });
    return { slug, ownerToken: await issueToken(tx, owner.id) };
  });
}
