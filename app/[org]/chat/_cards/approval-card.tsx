import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import { focusComposer } from '../_state/chat-actions';
import { ApprovalAnswer, type Decision } from './approval-answer';
import { type Approval, ApprovalDetails } from './approval-details';
import { ApproveButton } from './approve-button';
import { CardFrame } from './card-frame';

/** The calls of one step that wait for the requester, with an answer for each and one for all. */
export function ApprovalCard({ approvals }: { approvals: Approval[] }): ReactNode {
  const several = approvals.length > 1;
  const all = useSubmit(async (decision: Decision) => {
    await api.post('approvals', { answers: approvals.map(({ id }) => ({ id, decision })) });
    focusComposer();
  });

  return (
    <CardFrame
      look="approval"
      icon={Hand}
      title={several ? `${approvals.length} calls need your approval` : 'Needs your approval'}
    >
      <ol className="divide-y">
        {approvals.map((approval) => (
          <li key={approval.id} className="flex flex-col gap-3 p-4">
            <ApprovalDetails approval={approval} />
            <ApprovalAnswer approval={approval} onAnswered={() => several || focusComposer()} />
          </li>
        ))}
      </ol>
      {several && (
        <div className="flex flex-wrap gap-2 rounded-b-[11px] border-t bg-subtle px-4 py-3">
          <ProblemNotice problem={all.problem} className="w-full" />
          <ApproveButton variant="primary" busy={all.busy} onApprove={() => all.run('approve')}>
            Approve all {approvals.length}
          </ApproveButton>
          <Button onClick={() => all.run('deny')}>Deny all</Button>
        </div>
      )}
    </CardFrame>
  );
}
