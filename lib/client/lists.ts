import { isSpecType, type Prompt, type Resource, type ResourceTemplateType } from '@modelcontextprotocol/client';
import { isDeeperThan } from '@/lib/platform/json';
import { limits } from '@/lib/platform/limits';
import { ClientError } from './client-error';
import type { ListName } from './list-names';
import type { LiveSession } from './live-session';
import { withoutNulls } from './nulls';
import { type CacheHint, type Listing, readPages } from './pages';
import type { ToolDefinition } from './requests';
import { type SetAside, sortTools } from './tools';

type ToolList = CacheHint & { tools: ToolDefinition[]; setAside: SetAside[] };

export type Lists = {
  listTools(): Promise<ToolList>;
  listResources(): Promise<Resource[]>;
  listResourceTemplates(): Promise<ResourceTemplateType[]>;
  listPrompts(): Promise<Prompt[]>;
};

/** Belongs to one connection, so even a `private` list is safe in it. */
export type ListCache = Map<string, { value: Promise<unknown>; freshUntil: number }>;

export const MAX_ENTRIES = 5000;

export function forgetList(cache: ListCache, list: ListName): void {
  for (const method of cache.keys()) if (method.startsWith(list)) cache.delete(method);
}

export function listsOf(session: LiveSession, cache: ListCache): Lists {
  function cached<T>(
    method: `${ListName}/${string}`,
    key: string,
    maxItems: number,
    read: (listing: Listing) => T | Promise<T>,
  ): Promise<T> {
    const hit = cache.get(method);
    if (hit && performance.now() < hit.freshUntil) return hit.value as Promise<T>;
    const capability = method.split('/')[0] as ListName;
    const value = session
      .use<Listing>(
        async ({ link, info }) =>
          // Some servers forget to declare their tools, so those are always asked for.
          capability === 'tools' || info.capabilities[capability]
            ? readPages(link, method, key, maxItems)
            : { items: [], ttlMs: 0, scope: 'private' },
        { mayRepeat: () => true },
      )
      .then((listing) => {
        entry.freshUntil = performance.now() + listing.ttlMs;
        return read(listing);
      });
    const entry = { value, freshUntil: Number.POSITIVE_INFINITY };
    cache.set(method, entry);
    value.catch(() => {
      entry.freshUntil = 0;
    });
    return value;
  }

  const valid = <T>(method: `${ListName}/${string}`, key: string, isValid: (item: unknown) => boolean): Promise<T[]> =>
    cached(method, key, MAX_ENTRIES, ({ items }) => {
      const entries = items.slice(0, MAX_ENTRIES).map(withoutNulls);
      return entries.filter((entry) => !isDeeperThan(entry, limits().schemaDepth) && isValid(entry)) as T[];
    });

  return {
    listTools() {
      const max = limits().toolsPerServer;
      return cached('tools/list', 'tools', max, async ({ items, ttlMs, scope }) => {
        if (items.length > max) {
          throw new ClientError('too_many_tools', 'no', `The server lists more than the limit of ${max} tools.`);
        }
        return { ...(await sortTools(items)), ttlMs, scope };
      });
    },
    listResources: () => valid('resources/list', 'resources', isSpecType.Resource),
    listResourceTemplates: () => valid('resources/templates/list', 'resourceTemplates', isSpecType.ResourceTemplate),
    listPrompts: () => valid('prompts/list', 'prompts', isSpecType.Prompt),
  };
}
