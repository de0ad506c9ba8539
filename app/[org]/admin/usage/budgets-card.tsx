'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card, Details } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { Notice } from '@/app/_components/notice';
import { api } from '@/app/_lib/api';
import type { Changes } from '@/app/_lib/form-changes';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import { formatMoney } from '@/lib/host/models/usage/money';
import type { UsageReport } from '@/lib/host/models/usage/report';
import { allOf } from '@/lib/platform/words';
import { BudgetMeter } from './budget-meter';

export const amountOf = (text: string | undefined): number | null => (text ? Number(text) : null);

export function BudgetsCard({ report: { budgets, currency, total, unpriced } }: { report: UsageReport }): ReactNode {
  const viewer = useViewer();
  const [editing, setEditing] = useState(false);

  async function save(_: unknown, { values }: Changes): Promise<void> {
    const changed = Object.entries(values).map(([name, text]) => [name, name === 'currency' ? text : amountOf(text)]);
    if (changed.length > 0) await api.patch('budgets', Object.fromEntries(changed));
    await refresh('usage');
  }

  return (
    <Card
      title="Monthly budgets"
      description="Members are warned at 80%. At 100%, models that have a price stop until the next month, or until the budget is raised."
      actions={viewer.can('console:write') && <Button onClick={() => setEditing(true)}>Set budgets</Button>}
    >
      <Details
        items={[
          [
            'Organisation',
            <BudgetMeter
              key="used"
              label="The organisation’s budget"
              used={total.cost}
              budget={budgets.organisation}
              currency={currency}
            />,
          ],
          [
            'Each member',
            budgets.member === null ? (
              <span key="none" className="text-muted">
                No limit
              </span>
            ) : (
              `${formatMoney(budgets.member, currency)}, unless they have their own`
            ),
          ],
        ]}
      />
      {unpriced.length > 0 && (
        <Notice tone="warn">
          No prices are set for {allOf(unpriced)}, so that use counts towards no budget. Enter them under{' '}
          <Link className="link" href={viewer.href('admin/models')}>
            Models
          </Link>
          .
        </Notice>
      )}
      {editing && (
        <Confirm
          title="Monthly budgets"
          description="Leave an amount empty for no limit."
          confirmLabel="Save"
          onConfirm={save}
          onClose={() => setEditing(false)}
        >
          <Field name="organisation" label="For the organisation">
            <Input type="number" min={0} step="any" placeholder="No limit" defaultValue={budgets.organisation ?? ''} />
          </Field>
          <Field name="member" label="For each member">
            <Input type="number" min={0} step="any" placeholder="No limit" defaultValue={budgets.member ?? ''} />
          </Field>
          <Field name="currency" label="Currency" hint="For prices and budgets. Changing it converts nothing.">
            <Input required className="w-24" autoCapitalize="characters" defaultValue={currency} />
          </Field>
        </Confirm>
      )}
    </Card>
  );
}
