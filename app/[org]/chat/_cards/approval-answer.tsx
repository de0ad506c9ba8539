import { lazy, type ReactNode, Suspense } from 'react';
import { Button } from '@/app/_components/button';
import { Field, FieldErrorsContext, Input } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { useSubmit } from '@/app/_lib/use-submit';
import type { ConversationStatus } from '@/lib/host/chat/conversations/views';
import { allOf } from '@/lib/platform/words';
import { type Approval, isWarned } from './approval';
import { ApproveButton } from './approve-button';
import { NoGrant } from './no-grant';
import { type UnsentAnswer, useUnsentAnswers } from './unsent-answers';

const EditForm = lazy(() => import('./edit-form').then(({ EditForm }) => ({ default: EditForm })));

export type Decision = 'approve' | 'deny';
type Answer = {
  decision: Decision;
  note?: string;
  remember?: boolean;
  reason?: string;
  arguments?: Approval['arguments'];
};

export function ApprovalAnswer({
  approval,
  small,
  onAnswered,
}: {
  approval: Approval;
  /** One of a batch, whose main button answers for all. */
  small?: boolean;
  onAnswered: (decision: Decision, status: ConversationStatus) => unknown;
}): ReactNode {
  const [unsent, keep] = useUnsentAnswers(approval.conversationId);
  const { note, reason, edits } = unsent[approval.id] ?? {};
  const enter = (entered: UnsentAnswer): void => keep(approval.id, { note, reason, edits, ...entered });
  const own = approval.group === null;
  const size = small ? 'sm' : 'md';

  async function answer(given: Answer): Promise<void> {
    const { status } = await api.post<{ status: ConversationStatus }>(`approvals/${approval.id}`, given);
    await onAnswered(given.decision, status);
    keep(approval.id, null);
  }
  const { run, busy, problem } = useSubmit(answer);

  if (note !== undefined) {
    return (
      <Form
        submitLabel="Deny"
        danger
        onCancel={() => enter({ note: undefined })}
        onSubmit={() => answer({ decision: 'deny', note })}
        className="gap-3!"
      >
        <Field
          name="note"
          label={own ? 'Tell the model why, or what to do instead' : 'Tell the requester and the model why'}
        >
          <Input
            autoFocus={note === ''}
            dir="auto"
            autoComplete="off"
            value={note}
            onChange={({ target }) => enter({ note: target.value })}
          />
        </Field>
      </Form>
    );
  }
  const warned = isWarned(approval);
  const main = small ? 'secondary' : 'primary';
  const needsSecondPerson = own && approval.approvers.length > 0;
  const approve = (more?: Partial<Answer>): unknown => run({ decision: 'approve', reason, ...more });
  const reasonField = needsSecondPerson && (
    <Field name="reason" label={`Reason for ${allOf(approval.approvers)}`} optional>
      <Input
        dir="auto"
        autoComplete="off"
        maxLength={2000}
        value={reason ?? ''}
        onChange={({ target }) => enter({ reason: target.value })}
      />
    </Field>
  );

  if (edits) {
    const buttons = (edited: Approval['arguments'] | null): ReactNode => (
      <>
        {reasonField}
        <ProblemNotice problem={problem} />
        <div className="flex flex-wrap gap-2">
          <ApproveButton
            subject={approval.id}
            variant="primary"
            size={size}
            busy={busy}
            disabled={!edited}
            onApprove={() => edited && approve({ arguments: edited })}
          >
            {needsSecondPerson ? 'Confirm as edited and request approval' : 'Approve as edited'}
          </ApproveButton>
          <Button variant="ghost" size={size} onClick={() => enter({ edits: undefined })}>
            Discard edits
          </Button>
        </div>
      </>
    );
    return (
      <FieldErrorsContext value={problem?.errors ?? []}>
        <Suspense>
          <EditForm approval={approval} edits={edits} onEdit={(next) => enter({ edits: next })} buttons={buttons} />
        </Suspense>
      </FieldErrorsContext>
    );
  }
  const deny = (
    <Button variant={warned ? 'primary' : 'secondary'} size={size} onClick={() => run({ decision: 'deny' })}>
      Deny
    </Button>
  );
  return (
    <>
      {reasonField}
      <ProblemNotice problem={problem} />
      <div className="flex flex-wrap items-center gap-2">
        {warned && deny}
        <ApproveButton
          subject={approval.id}
          variant={warned ? 'secondary' : main}
          size={size}
          busy={busy}
          onApprove={approve}
        >
          {needsSecondPerson ? 'Confirm and request approval' : 'Approve once'}
        </ApproveButton>
        {approval.rememberable && (
          <ApproveButton
            subject={approval.id}
            size={size}
            title="This tool, to these destinations, until the chat reads another source or a day has passed"
            onApprove={() => approve({ remember: true })}
          >
            Allow for this chat
          </ApproveButton>
        )}
        {!warned && deny}
        <Button variant="ghost" size={size} onClick={() => enter({ note: '' })}>
          Deny with a note
        </Button>
        {own && approval.editable && (
          <Button variant="ghost" size={size} onClick={() => enter({ edits: {} })}>
            Edit
          </Button>
        )}
        <span className="ms-auto text-xs text-muted">
          Expires <Time value={approval.expiresAt} />
        </span>
      </div>
      {own && !small && !warned && <NoGrant approval={approval} />}
    </>
  );
}
