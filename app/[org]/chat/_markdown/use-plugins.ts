import type { Options } from 'react-markdown';
import useSWRImmutable from 'swr/immutable';

export type Plugins = { remark: NonNullable<Options['remarkPlugins']>; rehype: NonNullable<Options['rehypePlugins']> };

const none: Plugins = { remark: [], rehype: [] };
const loaders = { highlight: () => import('./highlight-plugins'), maths: () => import('./maths-plugins') };

/** Downloads a heavy part of the renderer the first time that a block needs it. */
export function usePlugins(name: keyof typeof loaders, needed: boolean): Plugins {
  const { data } = useSWRImmutable(needed ? `plugins:${name}` : null, async () => (await loaders[name]()).plugins);
  return data ?? none;
}
