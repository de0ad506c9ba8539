import type { Tx } from '@/db/in-org';
import { servers } from '@/db/schema/servers';
import { UPLOAD } from '../policy/levels';

/** Makes a function that hands out slugs where nobody can be asked for one. A slug that was ever used is numbered. */
export async function freeSlugs(tx: Tx): Promise<(wanted: string) => string> {
  const rows = await tx.select({ slug: servers.slug }).from(servers);
  const taken = new Set([UPLOAD, ...rows.map(({ slug }) => slug)]);
  return (wanted) => {
    let slug = wanted;
    for (let number = 2; taken.has(slug); number++) slug = `${wanted.slice(0, 58)}-${number}`;
    taken.add(slug);
    return slug;
  };
}
