'use client';

import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Code } from '@/app/_components/code';
import { Diff } from '@/app/_components/diff';
import { Disclosure } from '@/app/_components/disclosure';
import { Notice } from '@/app/_components/notice';
import { useViewer } from '@/app/_lib/use-viewer';
import { mergeDraft } from '@/lib/host/policy/merge';
import { allOf } from '@/lib/platform/words';
import { useDraft } from './context';
import { useNewerRevisions } from './use-newer-revisions';

/** The policy changed while this draft was open. Nothing of that change is replaced without being named here. */
export function StaleNotice(): ReactNode {
  const { base, document, published, rebase } = useDraft();
  const { member } = useViewer();
  const newer = useNewerRevisions(base.revision, published.revision);
  if (!newer) return <p className="text-sm text-muted">Looking at what has been published since…</p>;

  const merge = mergeDraft(base.document, document, published.document);
  const others = [...new Set(newer.flatMap(({ author }) => (author && author !== member.email ? author : [])))];
  const which =
    newer.length > 1 ? `revisions ${base.revision + 1} to ${published.revision}` : `revision ${published.revision}`;
  const alsoOwn = newer.some(({ author }) => author === member.email);
  const title =
    others.length > 0
      ? `${allOf(alsoOwn ? [...others, 'you'] : others)} published ${which} while you were editing`
      : `This draft is older than your own ${which}${newer.length === 1 && published.note ? ` (${published.note})` : ''}`;
  return (
    <div className="flex flex-col gap-3">
      <Notice
        tone="warn"
        title={title}
        action={<Button onClick={() => rebase(merge.document)}>Put my changes on top</Button>}
      >
        {merge.clashes.length === 0 ? (
          <p>The changes are to different things, so both can be kept.</p>
        ) : (
          <>
            <p>Both changed these. Your draft’s value would replace the published one:</p>
            <ul className="mt-1 space-y-1">
              {merge.clashes.map((place) => (
                <li key={place}>
                  <Code>{place}</Code>
                </li>
              ))}
            </ul>
          </>
        )}
      </Notice>
      <Disclosure summary="What has been published since" open>
        <Diff label="Published changes" before={base.text} after={published.text} />
      </Disclosure>
    </div>
  );
}
