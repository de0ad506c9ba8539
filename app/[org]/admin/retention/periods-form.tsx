'use client';

import { type ReactNode, useState } from 'react';
import { Card } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Time } from '@/app/_components/time';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { RetentionView } from '@/lib/host/audit/retention/periods';
import { allOf, plural } from '@/lib/platform/words';

const PERIODS = [
  {
    name: 'payloadDays',
    noun: 'audit content',
    label: 'Days to keep audit content',
    hint: 'Arguments, results, notes, and the before and after of changes.',
  },
  {
    name: 'conversationDays',
    noun: 'conversations',
    label: 'Days to keep conversations',
    hint: 'With their attachments, counted from when each was last used.',
  },
] as const;

type Values = Record<string, string>;

export function PeriodsForm({
  periods,
  onSaved,
}: {
  periods: RetentionView;
  onSaved: () => Promise<unknown>;
}): ReactNode {
  const editable = useViewer().can('owner');
  const [unconfirmed, setUnconfirmed] = useState<Values>();
  // Whatever the answer, the form then shows the periods that are in force.
  const [confirmations, setConfirmations] = useState(0);
  const losses = (values: Values): string[] =>
    PERIODS.filter(({ name }) => values[name] && Number(values[name]) < (periods[name] ?? Infinity)).map(
      ({ name, noun }) => `${noun} older than ${plural(Number(values[name]), 'day')}`,
    );

  async function save(values: Values): Promise<void> {
    await api.put('retention', values);
    await onSaved();
    toast('Retention periods saved.');
  }

  return (
    <Card
      title="Periods"
      description={
        <>
          Leave a period empty to keep everything. Periods are applied daily.{' '}
          {periods.appliedAt && (
            <>
              Last applied <Time value={periods.appliedAt} />.
            </>
          )}
        </>
      }
    >
      <Form
        key={confirmations}
        saved={[periods.payloadDays, periods.conversationDays]}
        submitLabel={editable ? 'Save periods' : undefined}
        onSubmit={(_values, _data, { values }) => (losses(values).length > 0 ? setUnconfirmed(values) : save(values))}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          {PERIODS.map(({ name, label, hint }) => (
            <Field key={name} name={name} label={label} hint={hint}>
              <Input
                type="number"
                min={1}
                max={36_500}
                placeholder="For good"
                defaultValue={periods[name] ?? ''}
                disabled={!editable}
              />
            </Field>
          ))}
        </div>
      </Form>
      {unconfirmed && (
        <Confirm
          title="Shorten the retention period?"
          description={`This erases ${allOf(losses(unconfirmed))} now. It cannot be undone.`}
          confirmLabel="Save and erase"
          danger
          onConfirm={() => save(unconfirmed)}
          onClose={() => {
            setUnconfirmed(undefined);
            setConfirmations(confirmations + 1);
          }}
        />
      )}
    </Card>
  );
}
