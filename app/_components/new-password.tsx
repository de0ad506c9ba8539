'use client';

import { type ReactNode, useState } from 'react';
import { Checkbox, Field, Input } from './field';

/** A password that is being chosen can be shown, which spares typing it twice. */
export function NewPasswordField({ label }: { label: string }): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <div className="flex flex-col gap-2">
      <Field name="password" label={label} hint="At least 12 characters.">
        <Input
          type={shown ? 'text' : 'password'}
          autoComplete="new-password"
          autoCapitalize="none"
          spellCheck={false}
          required
        />
      </Field>
      <Checkbox label="Show what I type" checked={shown} onChange={(event) => setShown(event.target.checked)} />
    </div>
  );
}
