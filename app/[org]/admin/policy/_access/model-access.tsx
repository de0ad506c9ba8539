'use client';

import type { ReactNode } from 'react';
import { Section } from '@/app/_components/card';
import { Field } from '@/app/_components/field';
import type { ModelEntry } from '@/lib/host/policy/document';
import { useDraft } from '../_draft/context';
import { Checklist, Choice } from '../_parts/choices';
import { DATA_WORDS } from '../_parts/wording';

export function ModelAccess(): ReactNode {
  const { document, names, edit, editable } = useDraft();
  if (names.models.length === 0) return null;

  const change = (name: string, changes: ModelEntry): void =>
    edit((draft) => {
      const entry = { ...draft.models?.[name], ...changes };
      draft.models = { ...draft.models, [name]: entry };
      if (!entry.accepts && !entry.groups) delete draft.models[name];
    });

  return (
    <Section
      title="Models"
      description="A model sees everything in a chat. Servers whose data is above its clearance are not offered with it."
    >
      <div className="divide-y rounded-lg border bg-surface">
        {names.models.map((name) => (
          <fieldset
            key={name}
            aria-label={name}
            disabled={!editable}
            className="grid min-w-0 gap-4 p-4 md:grid-cols-[1fr_12rem_2fr]"
          >
            <p className="text-sm font-medium wrap-anywhere">{name}</p>
            <Field label="Cleared for data up to">
              <Choice
                of={DATA_WORDS}
                unset="Any data"
                value={document.models?.[name]?.accepts}
                onChange={(accepts) => change(name, { accepts })}
              />
            </Field>
            <Checklist
              legend="Who may use it"
              hint="Everyone, if no group is ticked."
              of={names.groups}
              value={document.models?.[name]?.groups}
              onChange={(groups) => change(name, { groups })}
            />
          </fieldset>
        ))}
      </div>
    </Section>
  );
}
