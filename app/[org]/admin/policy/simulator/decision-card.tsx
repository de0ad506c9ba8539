import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Card } from '@/app/_components/card';
import { DecisionBadge } from '@/app/_components/labels';
import { VisibleText } from '@/app/_components/visible-text';
import type { Decision } from '@/lib/host/policy/decide';
import type { Outcome } from '@/lib/host/policy/levels';
import { reasonLabel, sentence } from '@/lib/host/policy/reasons';
import { WARNING_LABELS } from '@/lib/host/policy/warning-labels';
import { allOf } from '@/lib/platform/words';

const HEADLINES: Record<Outcome, [text: string, look: string]> = {
  allow: ['Runs without asking', 'bg-ok-soft text-ok'],
  ask: ['Waits for approval', 'bg-warn-soft text-warn'],
  deny: ['Blocked', 'bg-danger-soft text-danger'],
};

/** `problems` say why the arguments do not fit. */
type Props = {
  title: string;
  decision: Decision;
  problems?: string[];
  observed?: Outcome;
  stale?: boolean;
  actions?: ReactNode;
};

export function DecisionCard({ title, decision, problems = [], observed, stale, actions }: Props): ReactNode {
  const { outcome, reasons, approvers, grantable, warnings } = decision;
  const [headline, look] = HEADLINES[outcome];
  return (
    <Card title={title} actions={actions}>
      <div role="status" aria-label={title} aria-busy={stale} className="flex flex-col gap-3">
        <div className={clsx('rounded-md px-3 py-2.5', look)}>
          <p className="text-lg font-semibold">{headline}</p>
          {problems.length > 0 && (
            <p className="text-sm wrap-anywhere">
              <VisibleText text={problems.join(' ')} />
            </p>
          )}
          {approvers.length > 0 && <p className="text-sm">The person, then someone else in {allOf(approvers)}.</p>}
          {observed && observed !== outcome && (
            <p className="text-sm">With what is only observed: {HEADLINES[observed][0].toLowerCase()}.</p>
          )}
          {warnings.map(({ code }) => (
            <p key={code} className="text-sm font-medium">
              {outcome === 'ask' ? 'The card warns' : 'The audit notes'}: {WARNING_LABELS[code]}.
            </p>
          ))}
          {grantable && warnings.length === 0 && (
            <p className="text-sm">The person may allow it for the rest of the chat.</p>
          )}
        </div>
        <ul className="flex flex-col gap-3 text-sm">
          {reasons.map((reason) => (
            <li key={JSON.stringify(reason)} className="flex items-start gap-2">
              <span className="w-16 shrink-0">
                <DecisionBadge decision={reason.outcome} />
              </span>
              <div className="min-w-0 wrap-anywhere">
                <p>{sentence(reason)}</p>
                <p className="text-xs text-muted">
                  {reasonLabel(reason.code)}
                  {reason.rule && `: ${reason.rule}`}
                </p>
              </div>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
