'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Checkbox } from '@/app/_components/field';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { api, asProblem, withQuery } from '@/app/_lib/api';
import { sendOnce } from '@/app/_lib/send-once';
import { refresh } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Preview } from '@/lib/host/admin/policies/check';
import type { Published } from '@/lib/host/admin/policies/publish';
import { allOf, plural } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { PublishDialog, Review } from '../_draft/publish-dialog';
import { useAnswer } from '../_parts/use-answer';

export function RevertDialog({ revision, onClose }: { revision: number; onClose: () => void }): ReactNode {
  const { dirty, setText } = useDraft();
  const { href } = useViewer();
  const router = useRouter();
  const [dropping, setDropping] = useState(false);
  const [overtaken, setOvertaken] = useState(false);
  const pathOf = (verb: string): string =>
    withQuery(`policy/revisions/${revision}/${verb}`, { dropFailingTests: dropping ? 'true' : undefined });
  const answer = useAnswer<Preview>(pathOf('preview'), {});

  /** `seen` is the revision that the difference on screen is from, not whichever is in force by now. */
  async function revert(seen: number): Promise<Published> {
    const path = pathOf('revert');
    try {
      return await sendOnce('revert', [path, seen], (key) =>
        api.post<Published>(path, {}, { headers: { ...key, 'if-match': `"${seen}"` } }),
      );
    } catch (error) {
      if (asProblem(error).status !== 412) throw error;
      // Other tests may fail now, and nobody has agreed to lose those.
      setDropping(false);
      setOvertaken(true);
      await Promise.all([answer.reload(), refresh('policy')]);
      throw new Error(
        'Someone published meanwhile, so nothing was reverted. Check the new difference, and revert again.',
      );
    }
  }

  function editFirst(text: string): void {
    setText(text);
    router.push(href('admin/policy/yaml'));
  }

  return (
    <PublishDialog title={`Revert to revision ${revision}`} onClose={onClose}>
      <Loaded query={answer}>
        {(preview) => (
          <>
            {overtaken && (
              <Notice tone="warn">Revision {preview.revision} is now in force. Reverting undoes it too.</Notice>
            )}
            <Review
              preview={preview}
              stale={answer.stale}
              submitLabel="Revert"
              publish={() => revert(preview.revision)}
              onClose={onClose}
              actions={
                !preview.publishable && (
                  <Button onClick={() => editFirst(preview.after)}>
                    {dirty ? 'Replace my draft with this, to mend it' : 'Mend it as a draft'}
                  </Button>
                )
              }
            >
              {preview.newerTestsFailing.length > 0 && (
                <Checkbox
                  label={`Also remove the ${plural(preview.newerTestsFailing.length, 'newer test')} that revision ${revision} fails`}
                  hint={allOf(preview.newerTestsFailing.map((name) => `“${name}”`))}
                  checked={dropping}
                  onChange={({ target }) => setDropping(target.checked)}
                />
              )}
            </Review>
          </>
        )}
      </Loaded>
    </PublishDialog>
  );
}
