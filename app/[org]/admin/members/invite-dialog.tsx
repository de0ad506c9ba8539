'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Dialog } from '@/app/_components/dialog';
import { Checkbox, Field, Textarea } from '@/app/_components/field';
import { Form } from '@/app/_components/form';
import { Notice } from '@/app/_components/notice';
import { attempt } from '@/app/_components/toast';
import { api } from '@/app/_lib/api';
import type { Imported } from '@/lib/host/admin/members/import';
import type { CheckedList } from '@/lib/host/identity/members/check-list';
import { allOf, plural } from '@/lib/platform/words';
import { AccessFields } from './access-fields';
import { ImportPreview } from './import-preview';
import { InvitationLinks, keepLinks } from './invitations';
import { LeftOut } from './left-out';

type Asked = { text: string; role?: string; groups: unknown[]; createGroups: boolean };

/** Unlike `file.text()`, this also reads the UTF-16 that Excel calls Unicode text. */
function readFile(file: File | undefined, onRead: (text: string) => void): void {
  const reader = new FileReader();
  reader.onload = () => onRead(String(reader.result));
  if (file) reader.readAsText(file);
}

function Outcome({ made }: { made: Imported }): ReactNode {
  return (
    <>
      <InvitationLinks made={made} />
      {made.invited.length === 0 && (
        <Notice title="They are members already">
          If their links were lost, filter the list by Invited, select them, and choose Invite again.
        </Notice>
      )}
      <LeftOut label="Not invited" rows={made.bad} />
    </>
  );
}

export function InviteDialog({ onInvited, onClose }: { onInvited: () => unknown; onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [preview, setPreview] = useState<{ asked: Asked; list: CheckedList }>();
  const [made, setMade] = useState<Imported>();

  async function check(asked: Asked): Promise<void> {
    setPreview({ asked, list: await api.post<CheckedList>('members/import/preview', asked) });
  }

  async function invite(): Promise<void> {
    setMade(keepLinks(await api.post<Imported>('members/import', { ...preview?.asked, skipBadRows: true })));
    await onInvited();
  }

  if (made) {
    return (
      <Dialog wide keepOpen title="Invitations" onClose={onClose}>
        <Outcome made={made} />
        <Button onClick={onClose}>Done</Button>
      </Dialog>
    );
  }
  return (
    <Dialog wide keepOpen={text !== ''} title="Invite members" onClose={onClose}>
      <div hidden={Boolean(preview)}>
        <Form
          submitLabel="Preview"
          onSubmit={({ role }, data) => check({ text, role, groups: data.getAll('groups'), createGroups: false })}
          onCancel={onClose}
        >
          <Field
            name="text"
            label="Email addresses"
            hint="One or many, or a table with the headings email, name, role and groups. The role below is for rows that name none, and the groups are for everyone."
          >
            <Textarea
              rows={5}
              value={text}
              onChange={(event) => setText(event.target.value)}
              autoCapitalize="none"
              spellCheck={false}
              required
            />
          </Field>
          <label className="flex flex-wrap items-center gap-2 text-sm font-medium">
            Or read a CSV file
            <input
              type="file"
              accept=".csv,.tsv,.txt,text/csv,text/plain"
              className="min-w-0 font-normal text-muted file:me-2 file:h-8 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-3 file:text-ink"
              onClick={({ currentTarget }) => {
                // So that the same file, once corrected, is read again.
                currentTarget.value = '';
              }}
              onChange={({ target }) => readFile(target.files?.[0], setText)}
            />
          </label>
          <AccessFields />
        </Form>
      </div>
      {preview && (
        <Form
          submitLabel={`Invite ${plural(preview.list.invite.length, 'person', 'people')}`}
          disabled={preview.list.invite.length === 0}
          onSubmit={invite}
          actions={<Button onClick={() => setPreview(undefined)}>Back</Button>}
        >
          {preview.list.newGroups.length > 0 && (
            <Checkbox
              label={`Create ${plural(preview.list.newGroups.length, 'group')}`}
              hint={allOf(preview.list.newGroups)}
              checked={preview.asked.createGroups}
              onChange={({ target }) => void attempt(() => check({ ...preview.asked, createGroups: target.checked }))}
            />
          )}
          <ImportPreview list={preview.list} />
        </Form>
      )}
    </Dialog>
  );
}
