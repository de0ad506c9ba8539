'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Confirm } from '@/app/_components/dialog';
import { Field, Input } from '@/app/_components/field';
import { compile } from '@/lib/host/policy/compile';
import { decide } from '@/lib/host/policy/decide';
import type { Scenario } from '@/lib/host/policy/document';
import type { Outcome } from '@/lib/host/policy/levels';
import { factsOf } from '@/lib/host/policy/scenario';
import { useDraft } from '../_draft/context';
import { Choice } from '../_parts/choices';
import { FLOW_WORDS } from '../_parts/wording';

export function SaveTest({ scenario }: { scenario: Scenario }): ReactNode {
  const { document, edit } = useDraft();
  const [expected, setExpected] = useState<Outcome>();

  function open(): void {
    // A test sees only the document, so it starts from the decision with no pause or suspension.
    const policy = compile(document);
    setExpected(decide(policy, factsOf(policy, scenario)).outcome);
  }

  return (
    <>
      <Button size="sm" onClick={open}>
        Save as a test
      </Button>
      {expected && (
        <Confirm
          title="Save as a test"
          description="The call, its arguments, the person’s groups and the sources become part of the policy."
          confirmLabel="Add to draft"
          onConfirm={({ name = '' }) =>
            edit((draft) => {
              draft.tests = [...(draft.tests ?? []), { name: name.trim(), ...scenario, expect: expected }];
            })
          }
          onClose={() => setExpected(undefined)}
        >
          <Field label="What it checks" name="name">
            <Input required pattern=".*\S.*" autoComplete="off" placeholder="Ticket text never reaches the web" />
          </Field>
          <Field label="Expected decision">
            <Choice of={FLOW_WORDS} value={expected} onChange={setExpected} />
          </Field>
        </Confirm>
      )}
    </>
  );
}
