'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Dialog } from '@/app/_components/dialog';
import { Field, Select } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { toast } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import type { BulkResult, Refused } from '@/lib/host/admin/members/bulk';
import type { Invitations } from '@/lib/host/admin/members/invite-many';
import type { MemberView } from '@/lib/host/identity/members/view';
import { formatNumber, plural } from '@/lib/platform/words';
import { nameAFew } from '../_parts/lists';
import { InvitationLinks, keepLinks } from './invitations';
import { LeftOut } from './left-out';
import { useGroups } from './use-groups';
import { useSso } from './use-sso';

type Action = 'groups' | 'invitations' | 'deactivate';
type Outcome = { title: string; refused: Refused[]; made?: Invitations };
type Props = { selected: MemberView[]; more: ReactNode; onClear: () => void; onChanged: () => unknown };

const named = (members: MemberView[]): string => nameAFew(members.map(({ name, email }) => name ?? email));

function GroupFields(): ReactNode {
  const groups = useGroups().data?.items ?? [];
  const { mappedGroups } = useSso();
  const options = groups.map(({ name, scimName }) => (
    <option key={name} value={name}>
      {name}
      {(scimName || mappedGroups.includes(name)) && ' (set by the provider, which may undo this)'}
    </option>
  ));
  return Object.entries({ add: 'Add to', remove: 'Take out of' }).map(([name, label]) => (
    <Field key={name} name={name} label={label}>
      <Select defaultValue="">
        <option value="">No group</option>
        {options}
      </Select>
    </Field>
  ));
}

/** What can be done to the selected members. It keeps its height, so that the list does not move on a first tick. */
export function SelectionBar({ selected, more, onClear, onChanged }: Props): ReactNode {
  const [action, setAction] = useState<Action>();
  const [outcome, setOutcome] = useState<Outcome>();
  const waiting = selected.filter(({ status }) => status === 'invited');
  const present = selected.filter(({ status }) => status !== 'deactivated');
  const close = (): void => setAction(undefined);
  const post = <Result,>(to: MemberView[], rest = {}): Promise<Result> =>
    api.post<Result>(`members/${action}`, { members: to.map(({ id }) => id), ...rest });

  async function finish(ended: Outcome): Promise<void> {
    if (ended.made || ended.refused.length > 0) setOutcome(ended);
    else toast(ended.title);
    close();
    onClear();
    await onChanged();
  }

  async function regroup({ add, remove }: Record<string, string>): Promise<void> {
    if (!add && !remove) throw new Error('Choose a group.');
    const { changed, refused } = await post<BulkResult>(selected, {
      add: add ? [add] : [],
      remove: remove ? [remove] : [],
    });
    await finish({ title: `Changed the groups of ${plural(changed, 'member')}`, refused });
  }

  async function reinvite(): Promise<void> {
    const made = keepLinks(await post<Invitations & BulkResult>(waiting));
    await finish({ title: 'Invitations', refused: made.refused, made });
  }

  async function deactivate(): Promise<void> {
    const { changed, refused } = await post<BulkResult>(present);
    await finish({ title: `Deactivated ${plural(changed, 'member')}`, refused });
  }

  return (
    <div className="flex flex-wrap items-center gap-2 text-sm">
      <Button disabled={selected.length === 0} onClick={() => setAction('groups')}>
        Change groups
      </Button>
      <Button disabled={waiting.length === 0} onClick={() => setAction('invitations')}>
        Invite again
      </Button>
      <Button disabled={present.length === 0} onClick={() => setAction('deactivate')}>
        Deactivate selected
      </Button>
      <span role="status" className="text-muted">
        {formatNumber(selected.length)} selected
      </span>
      {more}
      <Dialog open={action === 'groups'} title="Change groups" description={named(selected)} onClose={close}>
        <Form submitLabel={`Change ${plural(selected.length, 'member')}`} onSubmit={regroup} onCancel={close}>
          <GroupFields />
        </Form>
      </Dialog>
      <Dialog open={action === 'invitations'} title="Invite again?" description={named(waiting)} onClose={close}>
        <Form submitLabel={`Invite ${plural(waiting.length, 'person', 'people')}`} onSubmit={reinvite} onCancel={close}>
          <p className="text-sm">Each gets a new link, and any earlier one stops working.</p>
        </Form>
      </Dialog>
      <Dialog open={action === 'deactivate'} title="Deactivate them?" description={named(present)} onClose={close}>
        <Form
          danger
          submitLabel={`Deactivate ${plural(present.length, 'member')}`}
          onSubmit={deactivate}
          onCancel={close}
        >
          <p className="text-sm">
            This ends their sessions, tokens, server connections, running turns, grants and open approvals, and any
            invitations that they made.
          </p>
        </Form>
      </Dialog>
      {outcome && (
        <Dialog wide keepOpen title={outcome.title} onClose={() => setOutcome(undefined)}>
          {outcome.made && <InvitationLinks made={outcome.made} />}
          {outcome.refused.length > 0 && (
            <p>{plural(outcome.refused.length, 'member was', 'members were')} left out.</p>
          )}
          <LeftOut label="Left out" rows={outcome.refused} />
          <Button onClick={() => setOutcome(undefined)}>Done</Button>
        </Dialog>
      )}
    </div>
  );
}
