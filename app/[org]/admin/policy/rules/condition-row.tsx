'use client';

import { X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { IconButton } from '@/app/_components/button';
import { Checkbox, Field, Input, Select } from '@/app/_components/field';
import { OPERATOR_WORDS } from '@/lib/host/policy/describe';
import type { ConditionForm } from './condition-form';

const OPERATORS = Object.entries({ ...OPERATOR_WORDS, absent: 'is left out' });

const EXAMPLES: Partial<Record<ConditionForm['operator'], string>> = {
  equals: 'draft, 42 or "42"',
  in: 'open, pending',
  notIn: 'open, pending',
  above: '500',
  below: '500',
  emailDomainIn: 'example.com, *.example.com',
  emailDomainNotIn: 'example.com, *.example.com',
  urlHostIn: 'example.com, *.example.com',
  urlHostNotIn: 'example.com, *.example.com',
  pathUnder: '/srv/docs',
  matches: '^INV-[0-9]+$',
};

type Props = {
  form: ConditionForm;
  argumentNames: string[];
  errorAt: (part: 'path' | 'value') => string | undefined;
  onChange: (form: ConditionForm) => void;
  onRemove: () => void;
};

export function ConditionRow({ form, argumentNames, errorAt, onChange, onRemove }: Props): ReactNode {
  const listId = useId();
  const example = EXAMPLES[form.operator];
  return (
    <div className="flex items-start gap-2 rounded-lg border bg-subtle p-3">
      <div className="grid min-w-0 flex-1 gap-3 sm:grid-cols-3">
        <Field label="Argument" error={errorAt('path')}>
          <Input
            list={listId}
            required
            autoComplete="off"
            value={form.argument}
            onChange={({ target }) => onChange({ ...form, argument: target.value })}
          />
          <datalist id={listId}>
            {argumentNames.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
        <Field label="Test">
          <Select
            value={form.operator}
            onChange={({ target }) => onChange({ ...form, operator: target.value as ConditionForm['operator'] })}
          >
            {OPERATORS.map(([operator, words]) => (
              <option key={operator} value={operator}>
                {words}
              </option>
            ))}
          </Select>
        </Field>
        {example && (
          <>
            <Field label="Value" error={errorAt('value')}>
              <Input
                required
                autoComplete="off"
                placeholder={example}
                value={form.text}
                onChange={({ target }) => onChange({ ...form, text: target.value })}
              />
            </Field>
            <Checkbox
              label="Pass over this condition when the argument is left out"
              className="sm:col-span-3"
              checked={form.optional}
              onChange={({ target }) => onChange({ ...form, optional: target.checked })}
            />
          </>
        )}
      </div>
      <IconButton label="Remove this condition" icon={X} onClick={onRemove} />
    </div>
  );
}
