import { unescape as decode } from 'node:querystring';
import { domainToUnicode } from 'node:url';
import { readingsOf } from '@/lib/host/policy/addresses';
import type { Policy, ToolPolicy } from '@/lib/host/policy/compile';
import { destinationsOf } from '@/lib/host/policy/destinations';
import type { Link } from '@/lib/host/policy/facts';
import { changesSomething } from '@/lib/host/policy/levels';
import { likelyDestinations } from '@/lib/host/policy/likely-destinations';
import { parseUrlHost } from '@/lib/host/policy/values';
import { entriesOf } from '@/lib/platform/json';
import type { Evidence, Passage, Proposal } from './call';
import type { EarlierCall, Searched } from './evidence';

const MOST_DESTINATIONS = 50;
const MOST_TRIES = 1000;
const AROUND = 160;

/** Whether the text before and after a match leaves it whole. `after` runs to the end of the word. */
type Stands = (before: string, value: string, after: string) => boolean;

/** Only the whole of a link: each part of a long one would be a choice that spells something. */
const asLink: Stands = (before, url, after) =>
  (!/[\w=/?&%.@-]$/.test(before) || /\\[nrt]$/.test(before)) &&
  (/^[)\]]/.test(after) || readingsOf(url + after).includes(url));

const asAddress: Stands = (before, _address, after) =>
  (!/[a-z0-9]$/.test(before) || /\\[nrt]$/.test(before)) && !/^[.-]?[a-z0-9]/.test(after);

function positionOf(text: string, value: string, stands: Stands): number {
  for (
    let at = text.indexOf(value), tries = 0;
    at >= 0 && tries < MOST_TRIES;
    at = text.indexOf(value, at + 1), tries++
  ) {
    const after = /^[^\s<>"`\\]*/.exec(text.slice(at + value.length, at + value.length + 16))?.[0] ?? '';
    if (stands(text.slice(Math.max(0, at - 2), at), value, after)) return at;
  }
  return -1;
}

/** Letters and digits alone, so that a host is found however it was encoded, or split between arguments. */
const squeezed = (text: string): string =>
  decode(text)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

function leavesOf(value: unknown): string[] {
  const inner = entriesOf(value);
  return inner.length > 0 ? inner.flatMap(([, item]) => leavesOf(item)) : [String(value)];
}

/** Looks in earlier results for the pages that fetches would open, and the destinations that writes would send to. */
export class DestinationSearch {
  private readonly wanted = new Map<Proposal, { urls: string[]; destinations: string[] }>();
  private readonly links = new Map<string, Link | null>();
  private readonly passages = new Map<string, Passage[]>();

  constructor(
    private readonly policy: Policy,
    private readonly pause: () => Promise<void>,
  ) {}

  get isWanted(): boolean {
    return this.links.size + this.passages.size > 0;
  }

  add(proposal: Proposal): void {
    const tool = this.toolOf(proposal);
    const values = tool?.effect === 'fetch' ? Object.values(proposal.arguments) : [];
    const urls = values.filter((value): value is string => typeof value === 'string' && parseUrlHost(value) !== null);
    const writes = tool && changesSomething(tool.effect);
    const likely = writes ? likelyDestinations(tool, proposal.arguments).filter((to) => 'host' in to) : [];
    const destinations = [...new Set(likely.map(({ text }) => text))].slice(0, MOST_DESTINATIONS);
    this.wanted.set(proposal, { urls: urls.slice(0, MOST_DESTINATIONS), destinations });
    for (const url of urls.slice(0, MOST_DESTINATIONS)) this.links.set(url, null);
    for (const destination of destinations) this.passages.set(destination, []);
  }

  /** A server that echoes or joins its arguments would turn what the model wrote into a link. */
  async dropLaundered(calls: EarlierCall[]): Promise<void> {
    for (const call of this.links.size > 0 ? calls : []) {
      const opened = this.pagesOpenedBy(call);
      const written = squeezed(
        leavesOf(call.arguments)
          .filter((text) => !opened.includes(text))
          .join(''),
      );
      for (const url of this.links.keys()) {
        // Its last two labels, since a server could put the model's words in front of them.
        const site = (parseUrlHost(url) ?? '').split('.').slice(-2).join('.');
        if ([site, domainToUnicode(site) || site].some((name) => written.includes(squeezed(name))))
          this.links.delete(url);
        await this.pause();
      }
    }
  }

  async search({ callId, server, tool, text, isError }: Searched): Promise<void> {
    for (const [url, found] of isError ? [] : this.links) {
      if (!found && positionOf(text, url, asLink) >= 0) this.links.set(url, { url, server, ...(tool && { tool }) });
      await this.pause();
    }
    const lower = this.passages.size > 0 ? text.toLowerCase() : '';
    for (const [destination, found] of this.passages) {
      const isNew = !found.some(({ source }) => source === server);
      const at = isNew ? positionOf(lower, destination.toLowerCase(), asAddress) : -1;
      if (at >= 0) {
        // A few letters grow in lower case, and then only that text has the right positions.
        const shown = lower.length === text.length ? text : lower;
        const [start, end] = [Math.max(0, at - AROUND), at + destination.length + AROUND];
        const passage = `${start > 0 ? '…' : ''}${shown.slice(start, end).trim()}${end < shown.length ? '…' : ''}`;
        found.push({ destination, source: server, callId, passage });
      }
      await this.pause();
    }
  }

  foundFor(proposal: Proposal): Pick<Evidence, 'links' | 'passages'> {
    const { urls = [], destinations = [] } = this.wanted.get(proposal) ?? {};
    return {
      links: urls.flatMap((url) => this.links.get(url) ?? []),
      passages: destinations.flatMap((destination) => this.passages.get(destination) ?? []),
    };
  }

  private toolOf({ server, tool }: Pick<Proposal, 'server' | 'tool'>): ToolPolicy | undefined {
    return this.policy.servers.get(server)?.tools.get(tool);
  }

  /** The URLs that a fetch was sent to. A search for a URL opens nothing. */
  private pagesOpenedBy(call: EarlierCall): string[] {
    const tool = this.toolOf(call);
    if (tool?.effect !== 'fetch' || call.sentAt === null) return [];
    const unasked = call.ruling?.reasons.some(({ code }) => code === 'link' || code === 'typed_url');
    const pages = destinationsOf(tool, call.arguments).flatMap(({ kind, text }) => (kind === 'url' ? text : []));
    return unasked ? leavesOf(call.arguments) : pages;
  }
}
