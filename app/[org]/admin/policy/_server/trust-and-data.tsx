'use client';

import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { Field, Radio } from '@/app/_components/field';
import { Notice } from '@/app/_components/notice';
import { closedBy } from '@/lib/host/policy/access';
import { compile } from '@/lib/host/policy/compile';
import { ACCEPTS_BY_TRUST, TRUSTS } from '@/lib/host/policy/levels';
import { allOf } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { Checklist, Choice } from '../_parts/choices';
import { DATA_WORDS, TRUST_WORDS } from '../_parts/wording';
import type { ServerEditing } from './use-server-entry';

export function TrustAndData({ editing: { view, entry, server, change } }: { editing: ServerEditing }): ReactNode {
  const { document, names, editable } = useDraft();
  const closes = closedBy(compile(document), view.slug);
  return (
    <Card title="Trust and data">
      <fieldset disabled={!editable} className="flex min-w-0 flex-col gap-5">
        <div role="radiogroup" aria-label="Trust" className="grid gap-2 sm:grid-cols-2 lg:grid-cols-4">
          {TRUSTS.map((trust) => (
            <Radio
              key={trust}
              name="trust"
              label={<span className="font-medium after:absolute after:inset-0">{TRUST_WORDS[trust].label}</span>}
              hint={TRUST_WORDS[trust].hint}
              checked={server.trust === trust}
              onChange={() => change({ trust })}
              className="rounded-lg border p-3 has-checked:border-accent has-checked:bg-accent-soft [&_input]:z-1"
            />
          ))}
        </div>
        <div className="grid gap-4 md:grid-cols-3">
          <Field label="Data that it returns" hint={DATA_WORDS[server.data].hint}>
            <Choice of={DATA_WORDS} value={server.data} onChange={(data) => change({ data })} />
          </Field>
          <Field
            label="Data that it may be sent"
            hint="From other servers and attachments. Anything above this asks, or is denied if restricted."
          >
            <Choice
              of={DATA_WORDS}
              unset={`${DATA_WORDS[ACCEPTS_BY_TRUST[server.trust]].label} (by its trust)`}
              value={entry.accepts}
              onChange={(accepts) => change({ accepts })}
            />
          </Field>
          <Checklist
            legend="Who may use it"
            hint="Everyone, if no group is ticked."
            empty="Everyone. Add groups under Members to narrow it."
            of={names.groups}
            value={entry.groups}
            onChange={(groups) => change({ groups })}
          />
        </div>
      </fieldset>
      {closes.length > 0 && <Notice>A chat that reads this server can no longer call {allOf(closes)}.</Notice>}
    </Card>
  );
}
