import type { Policy } from '@/lib/host/policy/compile';
import type { Offer, Source } from '@/lib/host/policy/facts';
import { UPLOAD } from '@/lib/host/policy/levels';
import type { Call, Message } from './stored';
import { callsOf, type Thread } from './thread';

type Reading = { sources: Source[]; offered: Offer[] };

const UPLOAD_SOURCE: Source = { server: UPLOAD, trusted: false, data: 'internal' };

/** Every piece of outside content in these messages, in the order in which it was read. */
export function* readsIn(
  thread: Thread,
  path: Message[],
): Generator<{ source: Source; message: Message; call?: Call }> {
  for (const message of path) {
    if (message.parts.some((part) => part.type === 'attachment')) yield { source: UPLOAD_SOURCE, message };
    for (const call of callsOf(thread, message)) if (call.source) yield { source: call.source, message, call };
  }
}

export function offersIn(path: Message[]): Offer[] {
  const offers = new Map<string, Offer>();
  for (const offer of path.flatMap((message) => message.offered)) {
    if (!offers.get(offer.server)?.untrusted) offers.set(offer.server, offer);
  }
  return [...offers.values()];
}

/**
 * The sources of a request made from these messages. They come from the stored branch and not from what was sent,
 * so no trimming or summary can clear one.
 */
export function sourcesIn(thread: Thread, path: Message[], policy: Policy): Source[] {
  const sources = new Map<string, Source>();
  for (const { source, call } of readsIn(thread, path)) {
    // Taking `content: trusted` off a tool reaches back to what it has already returned.
    const marked = policy.servers.get(source.server)?.tools.get(call?.tool ?? '')?.content === 'trusted';
    const trusted = source.trusted && marked && sources.get(source.server)?.trusted !== false;
    sources.set(source.server, { ...source, trusted });
  }
  return [...sources.values()];
}

/** What could have steered the last message's calls. A person's own choice of a resource or prompt has no source. */
export function readingOfLast(thread: Thread, policy: Policy): Reading {
  if (thread.path.at(-1)?.role !== 'assistant') return { sources: [], offered: [] };
  return { sources: sourcesIn(thread, thread.path.slice(0, -1), policy), offered: offersIn(thread.path) };
}
