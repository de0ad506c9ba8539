'use client';

import type { ReactNode } from 'react';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';

export function FindOrg(): ReactNode {
  return (
    <Form
      submitLabel="Continue"
      onSubmit={({ slug = '' }) => location.assign(`/${encodeURIComponent(slug.trim().toLowerCase())}`)}
    >
      <Field name="slug" label="Short name" hint="It follows the first slash in your invitation link, as in /acme.">
        <Input required autoCapitalize="none" spellCheck={false} />
      </Field>
    </Form>
  );
}
