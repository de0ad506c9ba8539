'use client';

import type { ReactNode } from 'react';
import { Field } from '@/app/_components/field';
import { useApi } from '@/app/_lib/use-api';
import { useSearch } from '@/app/_lib/use-search';
import { useDraft } from '../_draft/context';
import { Checklist, Choice } from './choices';

export type Person = { member: string } | { groups: string[] };

export const listIn = (text: string | undefined): string[] => (text ? text.split(',') : []);

/** The person in the address bar. */
export function usePerson(): Person {
  const [{ member, groups }] = useSearch();
  return member ? { member } : { groups: listIn(groups) };
}

export function useMembers(): { id: string; email: string }[] {
  return useApi<{ items: { id: string; email: string }[] }>('members?limit=1000').data?.items ?? [];
}

export function PersonPicker(): ReactNode {
  const { names } = useDraft();
  const [{ member, groups }, setSearch] = useSearch();
  const emails = useMembers().map(({ email }) => email);
  return (
    <>
      <Field label="Person">
        <Choice
          of={emails}
          unset="Someone in the groups that I choose"
          value={member}
          onChange={(email) => setSearch({ member: email, groups: null })}
        />
      </Field>
      {!member && names.groups.length > 0 && (
        <Checklist
          legend="Their groups"
          of={names.groups}
          value={listIn(groups)}
          onChange={(chosen) => setSearch({ groups: chosen?.join() })}
        />
      )}
    </>
  );
}
