'use client';

import { createContext, type ReactNode, use } from 'react';
import type { Viewer } from './viewer';

export const ViewerContext = createContext<Viewer | null>(null);

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }): ReactNode {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

type ViewerTools = {
  can: (permission: Viewer['permissions'][number]) => boolean;
  /** A page's address, from its path within the organisation. */
  href: (path: string) => string;
};

export function useViewer(): Viewer & ViewerTools {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer needs a signed-in layout above it.');
  return {
    ...viewer,
    can: (permission) => viewer.permissions.includes(permission),
    href: (path) => `/${viewer.org.slug}/${path}`,
  };
}
