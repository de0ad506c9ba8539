'use client';

import type { ReactNode } from 'react';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { NewPasswordField } from '@/app/_components/new-password';
import { api } from '@/app/_lib/api';
import { signIn } from '@/app/_lib/sign-in';
import { OrgFields } from '../operator/org-fields';

export function SetupForm({ token }: { token: string }): ReactNode {
  async function create(values: Record<string, string>): Promise<void> {
    const { slug } = await api.post<{ slug: string }>('/api/v1/setup', { ...values, token });
    await signIn(slug, 'password', { email: values.ownerEmail, password: values.password });
    location.replace('/setup');
  }
  return (
    <Form submitLabel="Create organisation" onSubmit={create}>
      <OrgFields />
      <Field name="ownerName" label="Your name" optional>
        <Input autoComplete="name" />
      </Field>
      <Field name="ownerEmail" label="Email">
        <Input inputMode="email" autoComplete="username" autoCapitalize="none" spellCheck={false} required />
      </Field>
      <NewPasswordField label="Password" />
    </Form>
  );
}
