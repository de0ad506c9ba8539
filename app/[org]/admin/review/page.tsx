'use client';

import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Checkbox } from '@/app/_components/field';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';
import { usePaged } from '@/app/_lib/use-paged';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ReviewItem } from '@/lib/host/admin/review/queue';
import { plural } from '@/lib/platform/words';
import { ChangeCard, canAccept, type ReviewDecision } from './change-card';

/** A selection names the definition too, so one that changes again is no longer selected. */
const keyOf = ({ id, fingerprint }: ReviewItem): string => `${id} ${fingerprint}`;

export default function ReviewPage(): ReactNode {
  const writable = useViewer().can('console:write');
  // What is on screen must not be swapped for a newer definition just before a click.
  const query = usePaged<ReviewItem>('review?limit=100', { revalidateOnFocus: false });
  const [keys, setKeys] = useState<string[]>([]);
  const items = query.data ?? [];
  const selected = items.filter((item) => keys.includes(keyOf(item)));
  const plain = items.filter((item) => canAccept(item) && item.flags.length === 0);

  async function answer(decision: ReviewDecision, chosen: ReviewItem[]): Promise<void> {
    const answers = chosen.map(({ server, tool, fingerprint }) => ({ server, tool, fingerprint, decision }));
    await api.post('review', { items: answers }).finally(() => Promise.all([query.reload(), refresh('')]));
  }

  const empty = (
    <EmptyState icon={ShieldCheck} title="Nothing to review">
      When a server changes a tool that you published, the difference appears here.
    </EmptyState>
  );
  const bulk = writable && items.length > 1 && (
    <div className="sticky top-12 z-10 -my-2 flex flex-wrap items-center gap-2 bg-surface py-2 md:top-0">
      <div className="me-auto">
        <Checkbox
          label={`Select the ${plural(plain.length, 'change')} without warnings`}
          disabled={plain.length === 0}
          checked={plain.length > 0 && plain.every((item) => selected.includes(item))}
          onChange={(event) => setKeys(event.target.checked ? plain.map(keyOf) : [])}
        />
      </div>
      <ActionButton
        disabled={selected.length === 0}
        done="Removed from the policy"
        action={() => answer('remove', selected)}
      >
        Remove selected
      </ActionButton>
      <ActionButton
        variant="primary"
        disabled={selected.length === 0 || !selected.every(canAccept)}
        done={`Accepted ${plural(selected.length, 'change')}`}
        action={() => answer('accept', selected)}
      >
        Accept selected{selected.length > 0 && ` (${selected.length})`}
      </ActionButton>
    </div>
  );

  return (
    <Page
      title="Review"
      description="Published tools that their server has since changed. The model never sees a change until you accept it."
    >
      <Loaded query={query} empty={empty}>
        {() => (
          <>
            {bulk}
            {items.map((item) => (
              <ChangeCard
                key={keyOf(item)}
                item={item}
                selected={selected.includes(item)}
                onSelect={
                  bulk
                    ? (on) => setKeys(on ? [...keys, keyOf(item)] : keys.filter((key) => key !== keyOf(item)))
                    : undefined
                }
                onAnswer={writable ? (decision) => answer(decision, [item]) : undefined}
              />
            ))}
            <LoadMore query={query} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
