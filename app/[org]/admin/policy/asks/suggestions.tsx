'use client';

import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { Notice } from '@/app/_components/notice';
import { VisibleText } from '@/app/_components/visible-text';
import type { PolicyDocument, ToolEntry } from '@/lib/host/policy/document';
import type { Relaxation } from '@/lib/host/policy/relaxations';
import { ownValue } from '@/lib/host/policy/same-value';
import { formatNumber, plural } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { APPROVAL_WORDS, LINKS_RISK } from '../_parts/wording';

function wordsFor({ server, tool, change, asked, saved }: Relaxation): [title: string, text: string] {
  const call = `${tool} on ${server}`;
  const share = `${formatNumber(saved)} of its last ${plural(asked, 'card')}`;
  if (change.links) return [`Let ${call} open links from results`, `This would have saved ${share}. ${LINKS_RISK}`];
  if (change.approval === 'none') {
    return [
      `Let ${call} run without asking`,
      `This would have saved ${share}. It reaches only its own server, and flows still decide what data may go there.`,
    ];
  }
  return [
    `Let ${call} run when the person asked for it`,
    `This would have saved at most ${share}, depending on the model. ${APPROVAL_WORDS['unless-requested'].hint}`,
  ];
}

export function Suggestion({ suggestion }: { suggestion: Relaxation }): ReactNode {
  const { document, editable, edit } = useDraft();
  const { server, tool, change } = suggestion;
  const entryIn = ({ servers }: PolicyDocument): ToolEntry | undefined => ownValue(servers[server]?.tools, tool);
  const entry = entryIn(document);
  const taken = change.links ? entry?.links !== undefined : entry?.approval === change.approval;
  const [title, text] = wordsFor(suggestion);
  const add = (): void => edit((draft) => void Object.assign(entryIn(draft) ?? {}, change));
  return (
    <Notice
      tone="accent"
      title={<VisibleText text={title} />}
      action={
        entry &&
        editable && (
          <Button size="sm" disabled={taken} onClick={add}>
            {taken ? 'In your draft' : 'Add to draft'}
          </Button>
        )
      }
    >
      {text}
    </Notice>
  );
}
