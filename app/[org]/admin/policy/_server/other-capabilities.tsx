'use client';

import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Disclosure } from '@/app/_components/disclosure';
import { Field, Switch } from '@/app/_components/field';
import { Scrollable } from '@/app/_components/scrollable';
import { VisibleText } from '@/app/_components/visible-text';
import { plural } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { Checklist, Choice } from '../_parts/choices';
import { Lines } from '../_parts/lines';
import { Flags } from './tool-cells';
import type { ServerEditing } from './use-server-entry';

const SCOPES = { all: 'All', some: 'Only some' };
const ON_CHANGE = {
  suspend: 'Suspend it until it is reviewed',
  'keep-pinned': 'Keep the reviewed version if the change is minor',
};

const scopeOf = (value: boolean | string[]): 'all' | 'some' | undefined =>
  Array.isArray(value) ? 'some' : value ? 'all' : undefined;
const valueFor = (scope: string | undefined): true | string[] | undefined =>
  scope === undefined ? undefined : scope === 'all' || [];

export function OtherCapabilities({ editing: { view, entry, server, change } }: { editing: ServerEditing }): ReactNode {
  const { editable } = useDraft();
  const { instructions, resources, templates, prompts } = view;
  const example = resources[0]?.uri ?? templates[0]?.uriTemplate;
  return (
    <Card title="Resources, prompts and instructions">
      <fieldset disabled={!editable} className="flex min-w-0 flex-col gap-5">
        <div className="grid gap-4 md:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-3">
            <Field
              label="Resources that may be read"
              hint={
                view.personal
                  ? 'It lists them for each person.'
                  : `It lists ${plural(resources.length, 'resource')} and ${plural(templates.length, 'template')}.`
              }
            >
              <Choice
                of={SCOPES}
                unset="None"
                value={scopeOf(server.resources)}
                onChange={(scope) => change({ resources: valueFor(scope) })}
              />
            </Field>
            {Array.isArray(server.resources) && (
              <Field
                label="Those whose address starts with"
                hint={`One to a line.${example ? ` One of its own is ${example}` : ''}`}
              >
                <Lines value={server.resources} onChange={(lines) => change({ resources: lines })} />
              </Field>
            )}
          </div>
          <div className="flex min-w-0 flex-col gap-3">
            <Field label="Prompts that may be used" hint={`It lists ${plural(prompts.length, 'prompt')}.`}>
              <Choice
                of={SCOPES}
                unset="None"
                value={scopeOf(server.prompts)}
                onChange={(scope) => change({ prompts: valueFor(scope) })}
              />
            </Field>
            {Array.isArray(server.prompts) && (
              <Checklist
                legend="These prompts"
                empty="There are none to choose from."
                of={prompts.map(({ name }) => name)}
                value={server.prompts}
                onChange={(chosen = []) => change({ prompts: chosen })}
              />
            )}
          </div>
        </div>
        {instructions && (
          <div className="flex flex-col gap-2">
            <Switch
              label="Give the model the server’s instructions"
              hint="Read them first: the model will follow them."
              checked={server.instructions !== null}
              onChange={({ target }) => change({ instructions: target.checked ? instructions.fingerprint : undefined })}
            />
            <Scrollable
              label="The server’s instructions"
              className="max-h-40 rounded-lg border bg-subtle p-3 text-sm whitespace-pre-wrap wrap-anywhere"
            >
              <VisibleText text={instructions.text} />
            </Scrollable>
            <Flags flags={instructions.flags} />
          </div>
        )}
        <Disclosure summary="More settings">
          <Field label="When an allowed tool changes" className="max-w-md">
            <Choice
              of={ON_CHANGE}
              unset={`${server.trust === 'trusted' ? 'Keep it if the change is minor' : 'Suspend it'} (by its trust)`}
              value={entry.onChange}
              onChange={(onChange) => change({ onChange })}
            />
          </Field>
          <Switch
            label="It may ask the person for input"
            checked={server.elicitation}
            onChange={({ target }) => change({ elicitation: target.checked })}
          />
          <Switch
            label="It may borrow the model"
            hint="The person approves each request and its answer. The server gets none of the chat."
            checked={server.sampling}
            onChange={({ target }) => change({ sampling: target.checked || undefined })}
          />
          <Field label="Roots that it is told" optional hint="One URI to a line." className="max-w-md">
            <Lines value={server.roots} onChange={(lines) => change({ roots: lines.length > 0 ? lines : undefined })} />
          </Field>
        </Disclosure>
      </fieldset>
    </Card>
  );
}
