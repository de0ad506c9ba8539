import { eq, gt } from 'drizzle-orm';
import { asOwner } from '../connection';
import { orgs } from '../schema/orgs';

export async function orgIdBySlug(slug: string): Promise<string | undefined> {
  const [org] = await asOwner().select({ id: orgs.id }).from(orgs).where(eq(orgs.slug, slug));
  return org?.id;
}

/** In order of slug, starting after the given one. */
export function orgsAfter(slug: string, limit: number): Promise<{ id: string; slug: string }[]> {
  return asOwner()
    .select({ id: orgs.id, slug: orgs.slug })
    .from(orgs)
    .where(gt(orgs.slug, slug))
    .orderBy(orgs.slug)
    .limit(limit);
}
