'use client';

import { type ReactNode, useState } from 'react';
import { Field, Input } from '@/app/_components/field';

const slugOf = (name: string): string =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 63)
    .replace(/^-|-$/g, '');

/** An organisation's name, and a short name that follows it until it is edited. */
export function OrgFields(): ReactNode {
  const [name, setName] = useState('');
  const [edited, setEdited] = useState<string>();
  const slug = edited ?? slugOf(name);
  return (
    <>
      <Field name="name" label="Organisation name">
        <Input value={name} onChange={(event) => setName(event.target.value)} autoComplete="organization" required />
      </Field>
      <Field name="slug" label="Short name" hint={`Its address, /${slug || 'acme'}. This cannot be changed later.`}>
        <Input
          value={slug}
          onChange={(event) => setEdited(event.target.value)}
          autoCapitalize="none"
          spellCheck={false}
          required
        />
      </Field>
    </>
  );
}
