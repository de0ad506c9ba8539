'use client';

import clsx from 'clsx';
import { CornerLeftUp } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from '@/app/_components/button';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { formatList } from '@/app/_lib/format';
import type { TracedCall, TracedMatch } from '@/lib/host/audit/trace/trace';
import { reasonLabel } from '@/lib/host/policy/reasons';
import { Target } from '../../_explorer/event-table';
import { ArgumentList, Highlighted } from '../../_shared/argument-list';
import { OutcomeBadge } from '../../_shared/outcome-badge';
import { VerdictBadge } from '../../_shared/verdicts';
import { foreignSources, UNREADABLE } from '../../_shared/wording';

type Props = { call: TracedCall; focused: boolean; onFocus: (callId: string) => void; onOpen: () => void };

export function TraceStep({ call, focused, onFocus, onOpen }: Props): ReactNode {
  const { position, decided, outcome, content } = call;
  const sources = foreignSources(decided);
  const why = decided.decision === 'allow' ? [] : [...new Set(decided.reasons?.map(reasonLabel))];
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (focused) item.current?.scrollIntoView({ block: 'nearest' });
  }, [focused]);

  return (
    <li
      ref={item}
      aria-current={focused || undefined}
      className="relative ms-3 scroll-m-16 border-s ps-6 pb-4 last:border-transparent"
    >
      <span className="absolute -start-3 top-3.5 grid h-6 min-w-6 place-items-center rounded-full border bg-surface px-1 text-xs font-medium tabular-nums">
        {position}
      </span>
      <div
        className={clsx(
          'flex flex-col gap-3 rounded-lg border bg-surface p-4 shadow-control',
          focused && 'border-accent ring-1 ring-accent',
        )}
      >
        <div>
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="font-medium wrap-anywhere">
              <Target event={decided} />
            </h2>
            {decided.verdict && <VerdictBadge verdict={decided.verdict} />}
            {outcome && outcome !== 'done' && outcome !== decided.verdict && <OutcomeBadge outcome={outcome} />}
            <Button
              size="sm"
              variant="ghost"
              className="-my-1 ms-auto -me-2"
              aria-label={`Timeline of call ${position}`}
              onClick={onOpen}
            >
              Timeline
            </Button>
          </div>
          <p className="mt-0.5 text-xs text-muted">
            <Time value={decided.at} exact />
            {[sources.length > 0 && `After reading ${formatList(sources)}`, ...why]
              .filter(Boolean)
              .map((text) => ` · ${text}`)}
          </p>
        </div>
        {content === 'open' ? (
          <ArgumentList
            values={call.arguments}
            matches={call.matches}
            explain={(found) => <Origins matches={found} onFocus={onFocus} />}
          />
        ) : (
          <p className="text-sm text-muted italic">{UNREADABLE[content]}</p>
        )}
      </div>
    </li>
  );
}

function Origins({ matches, onFocus }: { matches: TracedMatch[]; onFocus: Props['onFocus'] }): ReactNode {
  const values = matches.map(({ value }) => value);
  // One for each earlier call. Its last match wins, which for a URL is the address: where an instruction would stand.
  const origins = [...new Map(matches.map((match) => [match.callId, match])).values()];
  origins.sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
  return origins.map(({ callId, position, server, tool, excerpt }) => (
    <figure key={callId} className="rounded-md border bg-subtle p-2.5 text-xs">
      <figcaption className="flex items-start gap-1.5 text-muted">
        <CornerLeftUp className="size-3.5" />
        <span>
          From the result of{' '}
          <button type="button" className="link" onClick={() => onFocus(callId)}>
            {position ? `call ${position}` : 'an earlier call'}
          </button>{' '}
          (<VisibleText text={tool ? `${server} / ${tool}` : server} />){excerpt && ', in the server’s words:'}
        </span>
      </figcaption>
      {excerpt && (
        <blockquote className="mt-1.5 leading-5 whitespace-pre-wrap wrap-anywhere">
          <Highlighted text={excerpt} values={values} />
        </blockquote>
      )}
    </figure>
  ));
}
