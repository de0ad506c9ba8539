'use client';

import { X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Checkbox, Input, SearchInput, Select } from '@/app/_components/field';
import { formatForInput } from '@/app/_lib/format';
import { useApi } from '@/app/_lib/use-api';
import { useDebounced } from '@/app/_lib/use-debounced';
import type { FilterChoices } from '@/lib/host/audit/find/choices';
import { inWords, typeLabel } from '../_shared/wording';

export type Filters = Record<string, string | undefined>;

type Props = { filters: Filters; onChange: (changes: Record<string, string | null>) => void };

/** Filters that come by link and have no control of their own. */
const CHIPS = { actor: 'Member', callId: 'Call', conversationId: 'Conversation' };

/** A call's decision and its outcome are separate events, so both together would match nothing. */
const CLEARS: Record<string, Record<string, null>> = { decision: { outcome: null }, outcome: { decision: null } };

export function FilterBar({ filters, onChange }: Props): ReactNode {
  const { data: choices } = useApi<FilterChoices>('audit/filters');
  const [text, setText] = useState(filters.q ?? '');
  const settled = useDebounced(text);
  const search = useEffectEvent((q: string) => q !== (filters.q ?? '') && onChange({ q }));
  useEffect(() => void search(settled.trim()), [settled]);
  useEffect(() => setText((typed) => (typed.trim() === (filters.q ?? '') ? typed : (filters.q ?? ''))), [filters.q]);

  const choose = (
    name: string,
    label: string,
    values: string[] = [],
    word = (value: string): string => value,
  ): ReactNode => (
    <Select
      aria-label={label}
      value={filters[name] ?? ''}
      onChange={({ target }) => onChange({ ...CLEARS[name], [name]: target.value })}
      className="max-sm:first:col-span-2"
    >
      <option value="">Any {label.toLowerCase()}</option>
      {[...new Set([...values, filters[name] ?? ''])].filter(Boolean).map((value) => (
        <option key={value} value={value}>
          {word(value)}
        </option>
      ))}
    </Select>
  );

  return (
    <search className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-x-4 gap-y-2">
        <SearchInput
          label="Paste an id or an email address"
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="min-w-64 flex-1"
        />
        <Moment label="From" value={filters.from} onPick={(from) => onChange({ from })} />
        <Moment label="To" value={filters.to} onPick={(to) => onChange({ to })} />
      </div>
      <div className="grid grid-cols-2 gap-2 sm:grid-cols-[4fr_5fr_4fr_3fr_3fr]">
        {choose('type', 'Event', choices?.types, typeLabel)}
        {choose('source', 'Source', choices?.sources, (slug) => `After reading ${slug}`)}
        {choose('server', 'Server', choices?.servers, (slug) => `On ${slug}`)}
        {choose('decision', 'Decision', ['allow', 'ask', 'deny'], inWords)}
        {choose('outcome', 'Outcome', choices?.outcomes, inWords)}
      </div>
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-2">
        <Checkbox
          label="Cross-server only"
          checked={filters.crossServer === 'true'}
          onChange={({ target }) => onChange({ crossServer: target.checked ? 'true' : null })}
        />
        {Object.entries(CHIPS).map(
          ([name, label]) =>
            filters[name] && (
              <Button
                key={name}
                size="sm"
                icon={X}
                title="Remove this filter"
                onClick={() => onChange({ [name]: null })}
                className="max-w-full"
              >
                <span className="truncate">
                  {label}: {filters[name]}
                </span>
              </Button>
            ),
        )}
        {Object.keys(filters).length > 0 && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => onChange(Object.fromEntries(Object.keys(filters).map((name) => [name, null])))}
          >
            Clear filters
          </Button>
        )}
      </div>
    </search>
  );
}

type MomentProps = { label: string; value?: string; onPick: (iso: string | null) => void };

/** Shown in local time, and kept in the address in UTC so that a link means the same to everyone. */
function Moment({ label, value, onPick }: MomentProps): ReactNode {
  const local = formatForInput(new Date(value ?? ''));
  const [typed, setTyped] = useState('');
  useEffect(() => setTyped(local), [local]);

  const pick: ComponentProps<'input'>['onChange'] = ({ target }) => {
    setTyped(target.value);
    if (target.value === '') onPick(null);
    else if (target.validity.valid) onPick(new Date(target.value).toISOString());
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the input is a component
    <label className="flex items-center gap-2 text-sm text-muted max-sm:w-full">
      <span className="max-sm:w-9">{label}</span>
      <Input
        type="datetime-local"
        min="1971-01-01T00:00"
        max="9998-12-31T00:00"
        value={typed}
        onChange={pick}
        className="w-52 max-sm:grow"
      />
    </label>
  );
}
