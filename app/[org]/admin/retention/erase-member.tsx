'use client';

import { Eraser } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import { plural } from '@/lib/platform/words';

export function EraseMember({ onErased }: { onErased: () => Promise<unknown> }): ReactNode {
  const [open, setOpen] = useState(false);

  async function erase(values: Record<string, string>): Promise<void> {
    const { conversations } = await api.post<{ conversations: number }>('erasures', values);
    await onErased();
    toast(`Erased ${plural(conversations, 'conversation')} and the member’s content in the audit.`);
  }

  return (
    <Card
      title="Erase one person’s content"
      description="Deletes their conversations, shares, projects, schedules and personal instructions, and the arguments, results and notes of their calls. Their account and any changes that they made as an admin stay."
      actions={
        <Button icon={Eraser} onClick={() => setOpen(true)}>
          Erase content…
        </Button>
      }
    >
      <Confirm
        open={open}
        title="Erase one person’s content"
        description="This stops their running turns, is recorded, and cannot be undone."
        confirmLabel="Erase for good"
        danger
        onConfirm={erase}
        onClose={() => setOpen(false)}
      >
        <Field name="member" label="The member’s email address">
          <Input required inputMode="email" autoComplete="off" />
        </Field>
      </Confirm>
    </Card>
  );
}
