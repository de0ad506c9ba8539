'use client';

import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Field } from '@/app/_components/field';
import type { PolicyDocument, ServerEntry } from '@/lib/host/policy/document';
import { ownValue } from '@/lib/host/policy/same-value';
import { parseHostPattern } from '@/lib/host/policy/values';
import { allOf } from '@/lib/platform/words';
import { splitTyped } from '../../_parts/lists';
import { useDraft } from '../_draft/context';
import { Lines } from '../_parts/lines';

const namesDestinations = ({ tools = {} }: ServerEntry): boolean =>
  Object.values(tools).some(({ effect, destinations }) => effect === 'write' && Array.isArray(destinations));

/** People paste `@example.com`, or several on one line. */
const domainsIn = (lines: string[]): string[] =>
  lines.flatMap(splitTyped).flatMap((domain) => domain.replace(/^@/, '').toLowerCase() || []);

export function Inside(): ReactNode {
  const { document, editable, edit } = useDraft();
  const { domains = [], names = {} } = document.inside ?? {};
  const slugs = Object.keys(document.servers).filter(
    (slug) => Object.hasOwn(names, slug) || namesDestinations(document.servers[slug] ?? {}),
  );
  const unreadable = domains.filter((domain) => !parseHostPattern(domain));

  function change(next: NonNullable<PolicyDocument['inside']>): void {
    const all = { domains, names, ...next };
    const listed = Object.entries(all.names).filter(([, list]) => list.length > 0);
    edit((draft) => {
      draft.inside = {
        ...(all.domains.length > 0 && { domains: all.domains }),
        ...(listed.length > 0 && { names: Object.fromEntries(listed) }),
      };
    });
  }

  return (
    <Card
      title="What is inside"
      description="A card warns of any other destination that the person did not type. With “Asks unless requested”, planted text can choose who inside gets a message that the person asked for."
    >
      <fieldset disabled={!editable} className="grid min-w-0 gap-4 md:grid-cols-2">
        <Field
          label="Your domains"
          hint="One to a line. *.example.com covers subdomains. Leave out any where outsiders can have an address or a page."
          error={
            unreadable.length > 0 ? `Write a domain such as example.com, and not ${allOf(unreadable)}.` : undefined
          }
        >
          <Lines value={domains} onChange={(lines) => change({ domains: domainsIn(lines) })} />
        </Field>
        {slugs.map((slug) => (
          <Field
            key={slug}
            label={`Names on ${slug}`}
            optional
            hint="Channels and the like that only staff can read. One to a line."
          >
            <Lines
              value={ownValue(names, slug) ?? []}
              onChange={(lines) => change({ names: { ...names, [slug]: lines } })}
            />
          </Field>
        ))}
      </fieldset>
    </Card>
  );
}
