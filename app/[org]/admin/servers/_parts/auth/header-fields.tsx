'use client';

import { Plus, X } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { Button, IconButton } from '@/app/_components/button';
import { FieldErrorsContext, Fieldset, Input, isErrorOf } from '@/app/_components/field';

type Row = { key: number; name: string; value: string };

type Props = {
  initial: Record<string, string>;
  savedNames: string[];
  onChange: (headers: Record<string, string>) => void;
};

export function HeaderFields({ initial, savedNames, onChange }: Props): ReactNode {
  const [rows, setRows] = useState<Row[]>(() => {
    const given = Object.entries(initial).map(([name, value], key) => ({ key, name, value }));
    return given.length > 0 ? given : [{ key: 0, name: 'Authorization', value: '' }];
  });
  const error = use(FieldErrorsContext).find((each) => isErrorOf('auth.headers', each));

  function update(next: Row[]): void {
    setRows(next);
    onChange(Object.fromEntries(next.filter((row) => row.name || row.value).map((row) => [row.name, row.value])));
  }
  const edit = (row: Row, change: Partial<Row>): void =>
    update(rows.map((each) => (each === row ? { ...row, ...change } : each)));
  const add = (): void => update([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: '', value: '' }]);

  return (
    <Fieldset
      legend="Headers"
      hint="Values are encrypted and never shown again. {{member.email}} and {{member.id}} stand for whoever is calling."
    >
      {rows.map((row, index) => (
        <div key={row.key} className="grid grid-cols-[2fr_3fr_auto] items-center gap-2">
          <Input
            aria-label={`Header ${index + 1} name`}
            name="auth.headers"
            aria-invalid={error ? true : undefined}
            placeholder="X-API-Key"
            spellCheck={false}
            autoComplete="off"
            value={row.name}
            onChange={(event) => edit(row, { name: event.target.value })}
          />
          <Input
            aria-label={`Header ${index + 1} value`}
            placeholder={
              savedNames.includes(row.name)
                ? 'Saved; leave blank to keep'
                : row.name === 'Authorization'
                  ? 'Bearer …'
                  : 'Value'
            }
            required={row.name !== '' && !savedNames.includes(row.name)}
            spellCheck={false}
            autoComplete="off"
            value={row.value}
            onChange={(event) => edit(row, { value: event.target.value })}
          />
          <IconButton
            label={`Remove header ${index + 1}`}
            icon={X}
            onClick={() => update(rows.filter((each) => each !== row))}
          />
        </div>
      ))}
      {error && (
        <p role="alert" className="text-sm text-danger wrap-anywhere">
          {error.message}
        </p>
      )}
      <Button size="sm" icon={Plus} className="self-start" onClick={add}>
        Add a header
      </Button>
    </Fieldset>
  );
}
