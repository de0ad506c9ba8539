import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Field, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import type { Approval } from './approval-details';
import { ApproveButton } from './approve-button';

export type Decision = 'approve' | 'deny';
type Answer = { decision: Decision; note?: string; remember?: boolean };

export function ApprovalAnswer({
  approval,
  small,
  onAnswered,
}: {
  approval: Approval;
  /** One of a batch, whose main button answers for all. */
  small?: boolean;
  onAnswered: (decision: Decision) => unknown;
}): ReactNode {
  const [noting, setNoting] = useState(false);
  const own = approval.group === null;
  const size = small ? 'sm' : 'md';

  async function answer(given: Answer): Promise<void> {
    await api.post(`approvals/${approval.id}`, given);
    await onAnswered(given.decision);
  }
  const { run, busy, problem } = useSubmit(answer);

  if (noting) {
    return (
      <Form
        submitLabel="Deny"
        danger
        onCancel={() => setNoting(false)}
        onSubmit={({ note }) => answer({ decision: 'deny', note: note?.trim() || undefined })}
        className="gap-3!"
      >
        <Field
          name="note"
          label={own ? 'Tell the model why, or what to do instead' : 'Tell the requester and the model why'}
        >
          <Input autoFocus dir="auto" autoComplete="off" />
        </Field>
      </Form>
    );
  }
  return (
    <>
      <ProblemNotice problem={problem} />
      <div className="flex flex-wrap items-center gap-2">
        <ApproveButton
          variant={small ? 'secondary' : 'primary'}
          size={size}
          busy={busy}
          onApprove={() => run({ decision: 'approve' })}
        >
          {own && approval.approvers.length > 0 ? 'Confirm and request approval' : 'Approve once'}
        </ApproveButton>
        {approval.rememberable && (
          <ApproveButton
            size={size}
            title="This tool, to these destinations, until the chat reads another source or a day has passed"
            onApprove={() => run({ decision: 'approve', remember: true })}
          >
            Allow for this chat
          </ApproveButton>
        )}
        <Button size={size} onClick={() => run({ decision: 'deny' })}>
          Deny
        </Button>
        <Button variant="ghost" size={size} onClick={() => setNoting(true)}>
          Deny with a note
        </Button>
        <span className="ms-auto text-xs text-muted">
          Expires <Time value={approval.expiresAt} />
        </span>
      </div>
    </>
  );
}
