import { CirclePause } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { allOf } from '@/lib/platform/words';
import { type Absent, OfferContext } from '../_state/use-offer';

const SAYS: Record<Absent['reason'], (names: string) => string> = {
  paused: (names) => `An admin has paused ${names} for now.`,
  removed: (names) => `An admin has removed ${names}.`,
  closed: (names) => `The policy does not let you use ${names} in this chat.`,
};

/** Says which of the chat's servers it cannot use, and why. */
export function UnavailableServers({ chosen }: { chosen: string[] | null }): ReactNode {
  const absent = (use(OfferContext).absent ?? []).filter(({ slug }) => chosen?.includes(slug) ?? true);
  const sentences = Object.entries(SAYS).flatMap(([why, says]) => {
    const names = absent.filter(({ reason }) => reason === why).map(({ name }) => name);
    return names.length > 0 ? [says(allOf(names))] : [];
  });
  if (sentences.length === 0) return null;
  return (
    <p role="status" className="flex gap-1.5 px-2 text-xs text-warn">
      <CirclePause className="mt-0.5 size-3" />
      {sentences.join(' ')}
    </p>
  );
}
