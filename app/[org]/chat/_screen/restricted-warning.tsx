import { Lock } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { SourceView } from '@/lib/host/chat/conversations/views';
import { allOf } from '@/lib/platform/words';
import { OfferContext, useServerName } from '../_state/use-offer';

const MOST_NAMED = 3;

function names(all: string[]): string {
  const rest = all.length - MOST_NAMED;
  return allOf(rest > 1 ? [...all.slice(0, MOST_NAMED), `${rest} others`] : all);
}

/** Says, before it happens, that reading restricted data will close other servers off for this chat. */
export function RestrictedWarning({
  chosen,
  sources = [],
}: {
  chosen: string[] | null;
  sources?: SourceView[];
}): ReactNode {
  const nameOf = useServerName();
  const isOn = (slug: string): boolean => chosen?.includes(slug) ?? true;
  const closing = (use(OfferContext).servers ?? []).filter(
    ({ slug, data, closes }) => data === 'restricted' && isOn(slug) && closes.some(isOn),
  );
  const read = closing.filter(({ slug }) => sources.some(({ server }) => server === slug));
  const shown = read.length > 0 ? read : closing;
  if (shown.length === 0) return null;

  const restricted = names(shown.map(({ name }) => name));
  const closed = names([...new Set(shown.flatMap(({ closes }) => closes))].filter(isOn).map(nameOf));
  return (
    <p className="flex gap-1.5 px-2 text-xs text-muted">
      <Lock className="mt-0.5 size-3" />
      {read.length > 0
        ? `This chat holds restricted data from ${restricted}, so it can no longer use ${closed}.`
        : `Once this chat reads restricted data from ${restricted}, it can no longer use ${closed}.`}
    </p>
  );
}
