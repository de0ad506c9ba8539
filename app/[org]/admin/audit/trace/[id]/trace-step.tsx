'use client';

import clsx from 'clsx';
import { CornerLeftUp } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from '@/app/_components/button';
import { Disclosure } from '@/app/_components/disclosure';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import type { TracedMatch } from '@/lib/host/audit/trace/origins';
import type { TracedCall } from '@/lib/host/audit/trace/trace';
import { reasonLabel } from '@/lib/host/policy/reasons';
import { allOf, plural } from '@/lib/platform/words';
import { ArgumentList, Highlighted } from '../../_shared/argument-list';
import { OutcomeBadge } from '../../_shared/outcome-badge';
import { Target } from '../../_shared/target';
import { VerdictBadge } from '../../_shared/verdicts';
import { foreignSources, UNREADABLE } from '../../_shared/wording';

const SHOWN_ORIGINS = 4;

type Props = { call: TracedCall; focused: boolean; onFocus: (callId: string) => void; onOpen: () => void };

export function TraceStep({ call, focused, onFocus, onOpen }: Props): ReactNode {
  const { position, decided, outcome, content } = call;
  const sources = foreignSources(decided);
  const why = decided.decision === 'allow' ? [] : (decided.decidedBy ?? []).map(reasonLabel);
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
            {[decided.client && `By ${decided.client}`, sources.length > 0 && `After reading ${allOf(sources)}`, ...why]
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
        {call.incomplete && (
          <p className="text-xs text-muted">
            This conversation is too large to search in full, so other results may hold these values too.
          </p>
        )}
      </div>
    </li>
  );
}

function Origins({ matches, onFocus }: { matches: TracedMatch[]; onFocus: Props['onFocus'] }): ReactNode {
  const values = [...new Set(matches.map(({ value }) => value))];
  const figures = [
    ...new Set(matches.toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0)).map(({ callId }) => callId)),
  ].map((callId) => (
    <Origin key={callId} found={matches.filter((match) => match.callId === callId)} values={values} onFocus={onFocus} />
  ));
  return (
    <>
      {figures.slice(0, SHOWN_ORIGINS)}
      {figures.length > SHOWN_ORIGINS && (
        <Disclosure summary={`Also in ${plural(figures.length - SHOWN_ORIGINS, 'later result')}`}>
          {figures.slice(SHOWN_ORIGINS)}
        </Disclosure>
      )}
    </>
  );
}

type OriginProps = { found: TracedMatch[]; values: string[]; onFocus: Props['onFocus'] };

/** One earlier result. Of a value's several parts the last is quoted: for a URL its address, where an instruction stands. */
function Origin({ found, values, onFocus }: OriginProps): ReactNode {
  const { callId, position, server, tool, passages, morePassages } = found
    .toSorted((a, b) => values.indexOf(a.value) - values.indexOf(b.value))
    .at(-1) as TracedMatch;
  return (
    <figure className="rounded-md border bg-subtle p-2.5 text-xs">
      <figcaption className="flex items-start gap-1.5 text-muted">
        <CornerLeftUp className="size-3.5" />
        <span>
          In the result of{' '}
          <button type="button" className="link" onClick={() => onFocus(callId)}>
            {position ? `call ${position}` : 'an earlier call'}
          </button>{' '}
          (<VisibleText text={tool ? `${server} / ${tool}` : server} />)
          {passages.length > 0 && ', in the server’s words:'}
        </span>
      </figcaption>
      {passages.map((passage) => (
        <blockquote key={passage} className="mt-1.5 border-s-2 ps-2 leading-5 whitespace-pre-wrap wrap-anywhere">
          <Highlighted text={passage} values={values} />
        </blockquote>
      ))}
      {morePassages && <p className="mt-1.5 text-muted">It stands in more places, which that call’s timeline shows.</p>}
    </figure>
  );
}
