import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import { focusComposer } from '../_state/chat-actions';
import { ApprovalAnswer, type Decision } from './approval-answer';
import { type Approval, ApprovalDetails, ApprovalHeading, ApprovalReasons } from './approval-details';
import { ApproveButton } from './approve-button';
import { ArgumentList } from './argument-list';
import { CardFrame } from './card-frame';

type Run = [Approval, ...Approval[]];

const termsOf = ({ server, tool, reasons, sources, account }: Approval): string =>
  JSON.stringify([server, tool, reasons, sources, account]);

/** Neighbouring calls that differ only in their arguments, so that the rest is said once. */
function runsOf(approvals: Approval[]): Run[] {
  const runs: Run[] = [];
  for (const approval of approvals) {
    const last = runs.at(-1);
    if (last && termsOf(last[0]) === termsOf(approval)) last.push(approval);
    else runs.push([approval]);
  }
  return runs;
}

// The button that was pressed has gone, and the next Tab should still be on this card.
const focusCard = (): void => document.querySelector<HTMLElement>('[data-card]')?.focus({ preventScroll: true });

function Batch({ approvals }: { approvals: Approval[] }): ReactNode {
  const all = useSubmit(async (decision: Decision) => {
    await api.post('approvals', { answers: approvals.map(({ id }) => ({ id, decision })) });
    focusComposer();
  });
  return (
    <>
      {runsOf(approvals).map((run, index) => (
        <div key={index} className="flex flex-col gap-3 border-b p-4">
          <ApprovalHeading approval={run[0]} />
          <ApprovalReasons approval={run[0]} />
          <ol className="flex flex-col gap-5">
            {run.map((approval) => (
              <li key={approval.id} className="flex flex-col gap-2">
                <ArgumentList card={approval} own />
                <ApprovalAnswer approval={approval} small onAnswered={focusCard} />
              </li>
            ))}
          </ol>
        </div>
      ))}
      <div className="flex flex-wrap gap-2 rounded-b-[11px] bg-subtle px-4 py-3">
        <ProblemNotice problem={all.problem} className="w-full" />
        <ApproveButton variant="primary" busy={all.busy} onApprove={() => all.run('approve')}>
          Approve all {approvals.length}
        </ApproveButton>
        <Button onClick={() => all.run('deny')}>Deny all</Button>
      </div>
    </>
  );
}

/** The calls of one step that wait for the requester. Several get an answer each, and one for all. */
export function ApprovalCard({ approvals }: { approvals: Approval[] }): ReactNode {
  const only = approvals.length === 1 && approvals[0];
  return (
    <CardFrame
      look="approval"
      icon={Hand}
      title={only ? 'Needs your approval' : `${approvals.length} calls need your approval`}
    >
      {only ? (
        <div key={only.id} className="flex flex-col gap-3 p-4">
          <ApprovalDetails approval={only} />
          <ApprovalAnswer approval={only} onAnswered={focusComposer} />
        </div>
      ) : (
        <Batch approvals={approvals} />
      )}
    </CardFrame>
  );
}
