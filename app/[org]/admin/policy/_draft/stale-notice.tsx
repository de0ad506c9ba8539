'use client';

import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Code } from '@/app/_components/code';
import { Diff } from '@/app/_components/diff';
import { Disclosure } from '@/app/_components/disclosure';
import { Notice } from '@/app/_components/notice';
import { mergeDraft } from '@/lib/host/policy/merge';
import { printPolicy } from '@/lib/host/policy/print';
import { useDraft } from './context';

/** Someone published while this draft was open. Nothing of theirs is replaced without being named here. */
export function StaleNotice(): ReactNode {
  const { base, document, published, rebase } = useDraft();
  const merge = mergeDraft(base.document, document, published.document);
  return (
    <div className="flex flex-col gap-3">
      <Notice
        tone="warn"
        title={`${published.author} published revision ${published.revision} while you were editing`}
        action={<Button onClick={() => rebase(merge.document)}>Put my changes on top</Button>}
      >
        {merge.clashes.length === 0 ? (
          <p>You changed different things, so both can be kept.</p>
        ) : (
          <>
            <p>You both changed these. Your value would replace theirs:</p>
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
      <Disclosure summary="What they changed" open>
        <Diff label="Their changes" before={printPolicy(base.document, published.text)} after={published.text} />
      </Disclosure>
    </div>
  );
}
