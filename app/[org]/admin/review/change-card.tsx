'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Diff } from '@/app/_components/diff';
import { Checkbox } from '@/app/_components/field';
import { Notice } from '@/app/_components/notice';
import { VisibleText } from '@/app/_components/visible-text';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ReviewItem } from '@/lib/host/admin/review/queue';
import { allOf } from '@/lib/platform/words';

export type ReviewDecision = 'accept' | 'remove' | 'keep-pinned';

type Props = {
  item: ReviewItem;
  selected: boolean;
  onSelect?: (selected: boolean) => void;
  onAnswer?: (decision: ReviewDecision) => Promise<void>;
};

const states = {
  suspended: { label: 'Suspended', tone: 'danger' },
  'kept-pinned': { label: 'Working as pinned', tone: 'neutral' },
  missing: { label: 'Missing', tone: 'warn' },
  variant: { label: 'Differs by member', tone: 'warn' },
} as const;

/** A member's variant cannot be pinned, as there is one pin for everyone. */
export const canAccept = ({ state }: ReviewItem): boolean => state === 'suspended' || state === 'kept-pinned';

export function ChangeCard({ item, selected, onSelect, onAnswer }: Props): ReactNode {
  const { href } = useViewer();
  const { label, tone } = states[item.state];
  const title = `${item.tool ?? 'Instructions'} on ${item.serverName}`;
  return (
    <article aria-label={title} className="flex min-w-0 flex-col gap-3 rounded-lg border bg-surface p-4">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {onSelect && (
          <Checkbox
            hideLabel
            label={`Select ${title}`}
            checked={selected}
            onChange={(event) => onSelect(event.target.checked)}
          />
        )}
        <h2 className="min-w-0 font-semibold wrap-anywhere">
          <VisibleText text={item.tool ?? 'Instructions'} /> <span className="font-normal text-muted">on</span>{' '}
          <Link className="link font-normal" prefetch={false} href={href(`admin/servers/${item.server}`)}>
            {item.serverName}
          </Link>
        </h2>
        <Badge tone={tone}>{label}</Badge>
      </header>
      <p className="text-sm wrap-anywhere">
        <VisibleText text={item.changes.join(' ')} />
        {item.state === 'variant' && ` It is suspended only for ${allOf(item.members)}.`}
      </p>
      {item.flags.length > 0 && (
        <Notice tone="warn" title="Look closely at what the server wrote">
          <ul>
            {item.flags.map(({ code, message }) => (
              <li key={code}>{message}</li>
            ))}
          </ul>
        </Notice>
      )}
      {item.state !== 'missing' && item.before !== item.after && (
        <Diff label={`Difference in ${title}`} before={item.before} after={item.after} />
      )}
      {onAnswer && <Answers item={item} onAnswer={onAnswer} />}
    </article>
  );
}

function Answers({ item, onAnswer }: Required<Pick<Props, 'item' | 'onAnswer'>>): ReactNode {
  const [keeping, setKeeping] = useState(false);
  return (
    <footer className="flex flex-wrap items-center gap-2">
      {canAccept(item) && (
        <ActionButton
          size="sm"
          variant={item.flags.length > 0 ? 'secondary' : 'primary'}
          done="Change accepted"
          action={() => onAnswer('accept')}
        >
          Accept
        </ActionButton>
      )}
      <ActionButton size="sm" done="Removed from the policy" action={() => onAnswer('remove')}>
        Remove from policy
      </ActionButton>
      {item.keepable && (
        <Button size="sm" onClick={() => setKeeping(true)}>
          Keep the old version…
        </Button>
      )}
      <Confirm
        open={keeping}
        title={`Keep using the reviewed tools of ${item.serverName}?`}
        description="From now on, when this server changes only a tool’s wording or optional arguments, the tool goes on working and the model sees the version that you reviewed. Destructive tools are still suspended, and every change is still listed here."
        confirmLabel="Keep them working"
        onConfirm={() => onAnswer('keep-pinned')}
        onClose={() => setKeeping(false)}
      />
    </footer>
  );
}
