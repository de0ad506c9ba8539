'use client';

import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Field, Input } from '@/app/_components/field';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { api, withQuery } from '@/app/_lib/api';
import { sendOnce } from '@/app/_lib/send-once';
import type { Preview } from '@/lib/host/admin/policies/check';
import type { Published } from '@/lib/host/admin/policies/publish';
import { allOf } from '@/lib/platform/words';
import { useAnswer } from '../_parts/use-answer';
import { useDraft, useDraftText } from './context';
import { PublishDialog, Review } from './publish-dialog';
import { StaleNotice } from './stale-notice';
import { useRemoved } from './use-removed';

type Props = { onClose: () => void; onPublished?: () => unknown };

export function PublishDraft(props: Props): ReactNode {
  return (
    <PublishDialog title="Publish the policy" onClose={props.onClose}>
      <NextStep {...props} />
    </PublishDialog>
  );
}

/** Whatever must be settled first, and then the review. */
function NextStep(props: Props): ReactNode {
  const { dirty, base, published } = useDraft();
  const { removed, takeOut } = useRemoved();
  if (!dirty) {
    return (
      <Notice tone="ok" title="Nothing is left to publish">
        Revision {published.revision} is in force, and your draft no longer differs from it.
      </Notice>
    );
  }
  if (removed.length > 0) {
    return (
      <Notice
        tone="warn"
        title={`Your draft names ${allOf(removed)}, which ${removed.length > 1 ? 'do' : 'does'} not exist any more`}
        action={<Button onClick={takeOut}>Take out of the draft</Button>}
      >
        The settings, rules and tests that name {removed.length > 1 ? 'them' : 'it'} go. Your other changes stay.
      </Notice>
    );
  }
  return base.revision < published.revision ? <StaleNotice /> : <ReviewDraft key={base.revision} {...props} />;
}

function ReviewDraft({ onClose, onPublished }: Props): ReactNode {
  const { base, discard } = useDraft();
  const text = useDraftText();
  const answer = useAnswer<Preview>('policy/preview', text);
  const headers = { 'content-type': 'application/yaml', 'if-match': `"${base.revision}"` };
  const publish = ({ note }: Record<string, string>): Promise<Published> =>
    sendOnce('publish', [text, note, base.revision], (key) =>
      api.put(withQuery('policy', { note }), text, { headers: { ...headers, ...key } }),
    );
  return (
    <Loaded query={answer}>
      {(preview) => (
        <Review
          preview={preview}
          stale={answer.stale}
          submitLabel="Publish"
          publish={publish}
          onPublished={() => {
            discard();
            onPublished?.();
          }}
          onClose={onClose}
        >
          <Field label="Note" name="note" optional hint="Why you made the change. Shown in the list of revisions.">
            <Input maxLength={500} autoComplete="off" />
          </Field>
        </Review>
      )}
    </Loaded>
  );
}
