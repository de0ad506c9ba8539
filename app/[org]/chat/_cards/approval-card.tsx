import { Hand, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import { allOf } from '@/lib/platform/words';
import { focusComposer } from '../_state/chat-actions';
import { type Approval, isWarned } from './approval';
import { ApprovalAnswer, type Decision } from './approval-answer';
import { ApprovalDetails, ApprovalHeading, ApprovalReasons } from './approval-details';
import { ApprovalWarning } from './approval-warning';
import { ApproveButton } from './approve-button';
import { ArgumentList } from './argument-list';
import { CardFrame } from './card-frame';
import { NoGrant } from './no-grant';
import { oddOnesOut } from './odd-ones-out';
import { useUnsentAnswers } from './unsent-answers';

type Run = [Approval, ...Approval[]];

const termsOf = ({ server, tool, reasons, sources, account, rememberable, warnings }: Approval): string =>
  JSON.stringify([server, tool, reasons, sources, account, rememberable, warnings]);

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
  const odd = oddOnesOut(approvals);
  const [unsent, keep] = useUnsentAnswers(approvals[0]?.conversationId ?? '');
  const needsOwnAnswer = (approval: Approval): boolean => {
    const { edits, note } = unsent[approval.id] ?? {};
    return isWarned(approval) || odd.has(approval.id) || edits !== undefined || note !== undefined;
  };
  const routine = approvals.filter((each) => !needsOwnAnswer(each));
  const left = approvals.length - routine.length;
  const all = useSubmit(async (decision: Decision) => {
    const answers =
      decision === 'approve'
        ? routine.map(({ id }) => ({ id, decision, reason: unsent[id]?.reason }))
        : approvals.map(({ id }) => ({ id, decision, note: unsent[id]?.note }));
    await api.post('approvals', { answers });
    for (const { id } of answers) keep(id, null);
    focusComposer();
  });
  return (
    <>
      {runsOf([...approvals.filter(isWarned), ...approvals.filter((each) => !isWarned(each))]).map((run, index) => (
        <div key={index} className="flex flex-col gap-3 border-b p-4">
          <ApprovalWarning approval={run[0]} />
          <ApprovalHeading approval={run[0]} />
          <ApprovalReasons approval={run[0]} />
          <ol className="flex flex-col gap-5">
            {run.map((approval) => (
              <li key={approval.id} className="flex flex-col gap-2">
                {odd.has(approval.id) && !isWarned(approval) && (
                  <Notice
                    tone="warn"
                    title={`Unlike most of these, this one goes to ${allOf(odd.get(approval.id) ?? [])}`}
                  />
                )}
                <ArgumentList card={approval} own />
                <ApprovalAnswer approval={approval} small onAnswered={focusCard} />
              </li>
            ))}
          </ol>
          <NoGrant approval={run[0]} />
        </div>
      ))}
      <div className="flex flex-wrap gap-2 rounded-b-[11px] bg-subtle px-4 py-3">
        <ProblemNotice problem={all.problem} className="w-full" />
        {routine.length > 0 && (
          <ApproveButton
            subject={routine.map(({ id }) => id).join()}
            variant="primary"
            busy={all.busy}
            onApprove={() => all.run('approve')}
          >
            {left === 0 ? `Approve all ${routine.length}` : `Approve the other ${routine.length}`}
          </ApproveButton>
        )}
        <Button onClick={() => all.run('deny')}>Deny all</Button>
        {left > 0 && (
          <p className="self-center text-muted">
            {left === 1 ? 'One call above needs' : `${left} calls above need`} a separate answer.
          </p>
        )}
      </div>
    </>
  );
}

/** The calls of one step that wait for the requester. Several get an answer each, and one for all. */
export function ApprovalCard({ approvals }: { approvals: Approval[] }): ReactNode {
  const only = approvals.length === 1 && approvals[0];
  const warned = approvals.some(isWarned);
  return (
    <CardFrame
      look={warned ? 'warning' : 'approval'}
      icon={warned ? TriangleAlert : Hand}
      title={`${only ? 'Needs' : `${approvals.length} calls need`} your approval${warned ? ', with a warning' : ''}`}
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
