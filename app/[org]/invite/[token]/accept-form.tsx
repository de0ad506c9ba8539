'use client';

import type { ReactNode } from 'react';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { NewPasswordField } from '@/app/_components/new-password';
import { signIn } from '@/app/_lib/sign-in';

type Props = { org: string; token: string; email: string; name: string | null; joining: boolean };

export function AcceptForm({ org, token, email, name, joining }: Props): ReactNode {
  async function accept(values: Record<string, string>): Promise<void> {
    await signIn(org, 'link', { ...values, token });
    location.replace(`/${org}`);
  }
  return (
    <Form submitLabel={joining ? 'Join' : 'Save and sign in'} onSubmit={accept}>
      <Field label="Email">
        <Input value={email} autoComplete="username" readOnly className="text-muted" />
      </Field>
      {joining && (
        <Field name="name" label="Your name" optional>
          <Input defaultValue={name ?? ''} autoComplete="name" />
        </Field>
      )}
      <NewPasswordField label={joining ? 'Password' : 'New password'} />
    </Form>
  );
}
