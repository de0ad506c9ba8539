import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { Disclosure } from '@/app/_components/disclosure';
import { Notice } from '@/app/_components/notice';
import type { Planted } from '@/lib/host/admin/policies/planted';
import { formatNumber } from '@/lib/platform/words';

function Sentences({ items, of }: { items: Planted['items']; of: number }): ReactNode {
  return (
    <ul className="flex max-h-60 list-disc flex-col gap-1 overflow-y-auto ps-4 text-sm wrap-anywhere">
      {items.map(({ server, tool, text }) => (
        <li key={`${server} ${tool}`}>{text}</li>
      ))}
      {of > items.length && <li>And {formatNumber(of - items.length)} more.</li>}
    </ul>
  );
}

export function PlantedOpenings({ planted: { items, total, new: added } }: { planted: Planted }): ReactNode {
  const summary =
    total === 0 ? 'It could only read, within what each server is cleared for.' : 'Nothing that it cannot do now.';
  return (
    <Section title="What a planted instruction could do with no card" description={added === 0 ? summary : undefined}>
      {added > 0 && (
        <Notice tone="warn" title="New in this draft">
          <Sentences items={items.filter(({ isNew }) => isNew)} of={added} />
        </Notice>
      )}
      {total > added && (
        <Disclosure summary={`As before (${formatNumber(total - added)})`}>
          <Sentences items={items.filter(({ isNew }) => !isNew)} of={total - added} />
        </Disclosure>
      )}
    </Section>
  );
}
