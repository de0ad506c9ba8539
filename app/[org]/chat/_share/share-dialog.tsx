import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { ActionButton } from '@/app/_components/action-button';
import { Section } from '@/app/_components/card';
import { CopyField } from '@/app/_components/copy';
import { Dialog } from '@/app/_components/dialog';
import { Checkbox } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { Time } from '@/app/_components/time';
import { type ApiProblem, api, apiUrl } from '@/app/_lib/api';
import { sendOnce } from '@/app/_lib/send-once';
import { queryDefaults, useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { OwnShare, Reach } from '@/lib/host/chat/shares/manage';
import { allOf, nameSomeOf, plural } from '@/lib/platform/words';
import { type People, PeoplePicker } from './people-picker';

const NOBODY: People = { members: [], groups: [] };

function ReachNotices({
  reach: { readers, leftOut, ownAccounts },
  chosen,
}: {
  reach: Reach;
  chosen: boolean;
}): ReactNode {
  return (
    <div role="status" className="flex flex-col gap-2 empty:hidden">
      {ownAccounts.length > 0 && (
        <Notice tone="warn" title={`This chat read ${allOf(ownAccounts)} through a personal account`}>
          Readers will see what that account saw, even if their own could not.
        </Notice>
      )}
      {leftOut.map(({ why, count, members }) => (
        <Notice key={why} title={`Left out: ${nameSomeOf(members, count)}`}>
          {why}
        </Notice>
      ))}
      {chosen && (
        <p className="text-sm text-muted">
          {readers > 0 ? plural(readers, 'person', 'people') : 'Nobody'} could open it now.
        </p>
      )}
    </div>
  );
}

function NewShare({ path, onShared }: { path: string; onShared: () => unknown }): ReactNode {
  const [people, setPeople] = useState(NOBODY);
  const [everyone, setEveryone] = useState(false);
  const audience = everyone ? { everyone } : people;
  const chosen = everyone || people.members.length + people.groups.length > 0;
  const reach = useSWR<Reach, ApiProblem>([apiUrl(path), audience], () => api.post(`${path}/preview`, audience), {
    ...queryDefaults,
    keepPreviousData: true,
  });

  async function share(): Promise<void> {
    await sendOnce(path, audience, (headers) => api.post(path, audience, { headers }));
    setPeople(NOBODY);
    setEveryone(false);
    await onShared();
  }

  return (
    <Form submitLabel="Share" disabled={!chosen || reach.isLoading} onSubmit={share}>
      <Checkbox
        label="Everyone in the organisation"
        checked={everyone}
        onChange={({ target }) => setEveryone(target.checked)}
      />
      {!everyone && <PeoplePicker people={people} onChange={setPeople} />}
      {reach.error ? (
        <ProblemNotice problem={reach.error} />
      ) : (
        reach.data && <ReachNotices reach={reach.data} chosen={chosen && !reach.isLoading} />
      )}
    </Form>
  );
}

export function ShareDialog({ id, title, onClose }: { id: string; title: string; onClose: () => void }): ReactNode {
  const { href } = useViewer();
  const path = `conversations/${id}/shares`;
  const shares = useApi<{ sharing: boolean; items: OwnShare[] }>(path);
  return (
    <Dialog
      title={`Share “${title}”`}
      description="Readers see this branch as it is now, with its title, files, calls and results. They must be allowed all that it has read."
      onClose={onClose}
    >
      <Loaded query={shares}>
        {({ sharing, items }) => (
          <>
            {sharing ? (
              <NewShare path={path} onShared={shares.reload} />
            ) : (
              <Notice title="An admin has turned sharing off">Nobody can open a shared chat meanwhile.</Notice>
            )}
            {items.length > 0 && (
              <Section
                title="Shared so far"
                description="Revoking does not take back a copy that a reader has made."
                className="border-t pt-4"
              >
                {items.map((share) => {
                  const audience = share.everyone ? 'everyone' : allOf([...share.groups, ...share.members]) || 'nobody';
                  return (
                    <div key={share.id} className="flex flex-col gap-1.5">
                      <div className="flex items-center justify-between gap-3 text-sm">
                        <p className="min-w-0 wrap-anywhere">
                          With {audience}, <Time value={share.createdAt} />
                        </p>
                        <ActionButton
                          size="sm"
                          aria-label={`Revoke the share with ${audience}`}
                          action={() => api.delete(`shares/${share.id}`).finally(shares.reload)}
                        >
                          Revoke
                        </ActionButton>
                      </div>
                      <CopyField
                        label={`Link for ${audience}`}
                        value={`${location.origin}${href(`shares/${share.id}`)}`}
                      />
                    </div>
                  );
                })}
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
