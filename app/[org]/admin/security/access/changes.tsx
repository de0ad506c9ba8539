import type { ReactNode } from 'react';
import { VisibleText } from '@/app/_components/visible-text';
import type { Changes, PersonChange, ReachChange } from '@/lib/host/audit/access/changes';
import { allOf, plural } from '@/lib/platform/words';
import { nameAFew } from '../../_parts/lists';

const standing = (person: PersonChange['before']): string =>
  person ? `${person.role}, ${person.groups.length > 0 ? `in ${allOf(person.groups)}` : 'in no group'}` : '';

function personSentence({ email, change, before, after }: PersonChange): string {
  if (change === 'left') return `${email} left.`;
  if (change === 'joined') return `${email} joined as ${standing(after)}.`;
  return `${email} is now ${standing(after)}. Before: ${before?.email === email ? '' : `${before?.email}, `}${standing(before)}.`;
}

function reachSentence({ server, people, gained, lost, changed }: ReachChange): string {
  const parts = Object.entries({ Gained: gained, Lost: lost, Changed: changed }).filter(
    ([, names]) => names.length > 0,
  );
  const what = parts.map(([verb, names]) => `${verb}: ${nameAFew(names)}.`).join(' ');
  return `On ${server}, for ${plural(people.length, 'person', 'people')} (${nameAFew(people)}). ${what}`;
}

export function ChangeList({ changes }: { changes: Changes }): ReactNode {
  const sentences = [...changes.reach.map(reachSentence), ...changes.people.map(personSentence)];
  if (sentences.length === 0) return <p className="text-sm">Nothing has changed since.</p>;
  return (
    <ul aria-label="Changes since the last review" className="flex list-disc flex-col gap-1 ps-4 text-sm wrap-anywhere">
      {sentences.map((sentence) => (
        <li key={sentence}>
          <VisibleText text={sentence} />
        </li>
      ))}
    </ul>
  );
}
