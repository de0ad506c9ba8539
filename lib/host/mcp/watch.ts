import { createHash } from 'node:crypto';
import { liveConnections } from '@/db/lookups/clients';
import { LISTS, type ListName } from '@/lib/client/list-names';
import type { Client } from '@/lib/host/identity/clients/identify';
import { isProblem } from '@/lib/platform/errors';
import { shared } from '@/lib/platform/shared';
import { timeSlices } from '@/lib/platform/time-slices';
import { admit, holdOpen, narrowed } from './admit';
import { type Offer, termsOf } from './offer';

type Listener = { changed: (list: ListName) => void; end: () => void };

type Watch = Listener & { client: Client; chosen: string[] | null; terms: string; marks: Record<ListName, string> };

const watches = shared('client-watches', () => new Set<Watch>());

const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** For each list, something that differs when the list does. */
function marksOf({ rules: { policy }, servers, tools }: Offer): Watch['marks'] {
  const entryOf = (slug: string) => policy.servers.get(slug);
  const listed = (kind: 'resources' | 'prompts') => servers.filter(({ slug }) => entryOf(slug)?.[kind]);
  return {
    tools: digest(
      tools.map(({ server, name, description }) => {
        const { fingerprint, effect } = entryOf(server)?.tools.get(name) ?? {};
        return [server, name, description, fingerprint, effect];
      }),
    ),
    resources: digest(
      listed('resources').map((one) => [one.slug, entryOf(one.slug)?.resources, one.resources, one.templates]),
    ),
    prompts: digest(listed('prompts').map((one) => [one.slug, entryOf(one.slug)?.prompts, one.prompts])),
  };
}

/** Tells an open stream when its lists change, and ends it with its token. Returns the function that stops watching. */
export function watchOffer(client: Client, chosen: string[] | null, offer: Offer, listener: Listener): () => void {
  const release = holdOpen(client);
  const watch = { ...listener, client, chosen, terms: termsOf(client), marks: marksOf(offer) };
  watches.add(watch);
  return () => watches.delete(watch) && release();
}

/** One statement asks after every stream on this replica. */
export async function checkWatches(): Promise<void> {
  const open = [...watches];
  if (open.length === 0) return;
  const live = await liveConnections(open.map(({ client: { orgId, connectionId } }) => ({ orgId, connectionId })));
  const byId = new Map(live.map((account) => [account.connectionId, account]));
  const pause = timeSlices();
  for (const watch of open) {
    const found = byId.get(watch.client.connectionId);
    if (!found || found.suspended || watch.client.expiresAt <= new Date()) {
      watch.end();
      continue;
    }
    const account = narrowed(found, watch.chosen);
    if (termsOf(account) === watch.terms) continue;
    const offer = await admit(account).catch((error: unknown) =>
      isProblem(error) ? watch.end() : Promise.reject(error),
    );
    if (!offer) continue;
    const before = watch.marks;
    Object.assign(watch, { terms: termsOf(account), marks: marksOf(offer) });
    for (const list of LISTS) if (watch.marks[list] !== before[list]) watch.changed(list);
    await pause();
  }
}
