import type { ReactNode } from 'react';

/** React lifts this into the document's head, so client pages can name their tab. */
export function PageTitle({ title }: { title: string }): ReactNode {
  return <title>{`${title} · Gatehouse`}</title>;
}
