'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { NewPasswordField } from '@/app/_components/new-password';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { refresh } from '@/app/_lib/use-api';

export function PasswordCard(): ReactNode {
  const [open, setOpen] = useState(false);

  async function change(values: Record<string, string>): Promise<void> {
    await api.put('my/password', values);
    toast('Password changed');
    await refresh('my/sessions');
  }

  return (
    <Card
      title="Password"
      description="Changing it signs you out everywhere else."
      actions={<Button onClick={() => setOpen(true)}>Change password</Button>}
    >
      <Confirm
        open={open}
        title="Change password"
        confirmLabel="Save password"
        onConfirm={change}
        onClose={() => setOpen(false)}
      >
        <Field name="current" label="Current password">
          <Input type="password" autoComplete="current-password" required />
        </Field>
        <NewPasswordField label="New password" />
      </Confirm>
    </Card>
  );
}
