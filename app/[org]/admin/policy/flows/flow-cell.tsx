'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { enforced, type Policy } from '@/lib/host/policy/compile';
import type { FlowEntry } from '@/lib/host/policy/document';
import { flowReason } from '@/lib/host/policy/flow';
import { ANY_OTHER, OUTCOMES, type Outcome, strictest } from '@/lib/host/policy/levels';
import { sourceOf } from '@/lib/host/policy/scenario';
import { plural } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { Choice } from '../_parts/choices';
import { FLOW_WORDS } from '../_parts/wording';
import { isInGrid } from './flow-exceptions';

const TINTS: Record<Outcome, string> = {
  allow: '[&_select]:bg-ok-soft [&_select]:text-ok',
  ask: '[&_select]:bg-warn-soft [&_select]:text-warn',
  deny: '[&_select]:bg-danger-soft [&_select]:text-danger',
};

/** What the flow does for each of the target's tools, since a tool may have a ceiling of its own. */
function outcomesOf(policy: Policy, from: string, to: string): (Outcome | undefined)[] {
  const server = policy.servers.get(to);
  if (!server) return [];
  const source = sourceOf(policy, from);
  const tools = server.tools.size > 0 ? [...server.tools] : [['', { accepts: null }] as const];
  return tools.map(
    ([tool, { accepts }]) => flowReason(policy, source, { slug: to, server, tool, accepts }, [])?.outcome,
  );
}

type Props = { policy: Policy; defaults: Policy; from: string; to: string };

export function FlowCell({ policy, defaults, from, to }: Props): ReactNode {
  const { document, edit, editable } = useDraft();
  if (policy.servers.get(to)?.trust === 'blocked') return <p className="px-2.5 py-1.5 text-muted">Blocked</p>;

  const isOwn = (entry: FlowEntry): boolean => entry.from === from && entry.to === to && isInGrid(entry);
  const entries = enforced(document.flows).filter(
    (entry) => entry.from === from && (entry.to === to || (entry.to === ANY_OTHER && from !== to)),
  );
  if (entries.some((entry) => entry.to === ANY_OTHER && !entry.tool && !entry.groups))
    return <p className="px-2.5 py-1.5 font-semibold text-danger">Deny (all)</p>;
  const own = entries.filter(isOwn).map((entry) => ({ outcome: entry.then }));
  const byTool = outcomesOf(defaults, from, to);
  if (entries.length === 0 && byTool.every((outcome) => outcome === undefined)) {
    return <p className="px-2.5 py-1.5 text-muted">Same server</p>;
  }

  const count = (outcome: Outcome): number => byTool.filter((each = 'allow') => each === outcome).length;
  const [usual = 'allow', ...others] = OUTCOMES.filter((outcome) => count(outcome) > 0);
  const set = own.length > 0 ? strictest(own) : undefined;
  const notes = [
    ...(set ? [] : others.map((outcome) => `${FLOW_WORDS[outcome].label} for ${plural(count(outcome), 'tool')}`)),
    ...(entries.length > own.length ? [plural(entries.length - own.length, 'exception')] : []),
  ];

  const change = (outcome: Outcome | undefined): void =>
    edit((draft) => {
      const flows = draft.flows ?? [];
      const place = flows.findIndex(isOwn);
      draft.flows = flows.filter((entry) => !isOwn(entry));
      if (outcome) draft.flows.splice(place < 0 ? flows.length : place, 0, { from, to, then: outcome });
    });

  return (
    <>
      <Choice
        aria-label={`From ${from} to ${to}`}
        of={FLOW_WORDS}
        unset={`${FLOW_WORDS[usual].label} (default)`}
        value={set}
        onChange={change}
        disabled={!editable}
        className={clsx(
          'w-full min-w-34',
          TINTS[set ?? usual],
          set
            ? '[&_select]:border-current [&_select]:font-semibold'
            : '[&_select]:border-transparent [&_select]:shadow-none',
        )}
      />
      {notes.length > 0 && <p className="mt-1 px-2.5 text-xs text-muted">{notes.join(' · ')}</p>}
    </>
  );
}
