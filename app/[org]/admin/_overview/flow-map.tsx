'use client';

import clsx from 'clsx';
import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import type { Flow } from '@/lib/host/audit/flows/overview';
import { CALL_VERDICTS } from '@/lib/host/audit/flows/verdict';
import { formatNumber } from '@/lib/platform/words';
import { VERDICTS } from '../audit/_shared/verdicts';
import { layoutFlows } from './layout-flows';

type Props = { flows: Flow[]; callsOf: (flow: Flow) => string; picked: string; onPick: (slug: string) => void };

/** What the pointer or the keyboard is on: one flow, or every flow at one end. */
type Pointed = { source?: string; target?: string };

const compact = new Intl.NumberFormat('en-GB', { notation: 'compact' });
const present = ({ counts }: Flow) => CALL_VERDICTS.filter((verdict) => counts[verdict] > 0);
const describe = (flow: Flow): string =>
  `${flow.source} to ${flow.target}: ${present(flow)
    .map((verdict) => `${formatNumber(flow.counts[verdict])} ${verdict}`)
    .join(', ')}`;

export function FlowMap({ flows, callsOf, picked, onPick }: Props): ReactNode {
  const { sources, targets, lines, crowded, height } = layoutFlows(flows, picked !== '');
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const isHighlighted = ({ source, target }: Flow): boolean =>
    pointed !== null && (pointed.source ?? source) === source && (pointed.target ?? target) === target;
  const pointAt = (what: Pointed) => ({
    onMouseEnter: () => setPointed(what),
    onMouseLeave: () => setPointed(null),
    onFocus: () => setPointed(what),
    onBlur: () => setPointed(null),
  });

  const column = (end: 'source' | 'target', slugs: string[]): ReactNode => (
    <ul aria-label={end === 'source' ? 'Servers read' : 'Servers called'} className="flex flex-col justify-around">
      {slugs.map((slug) => (
        <li key={slug}>
          <button
            type="button"
            title={`Show only the flows of ${slug}`}
            aria-pressed={slug === picked}
            onClick={() => onPick(slug)}
            {...pointAt({ [end]: slug })}
            className={clsx(
              'block w-full truncate rounded-md border px-1 text-xs font-medium aria-pressed:bg-accent-soft sm:px-2 sm:text-sm',
              crowded ? 'h-6' : 'h-9',
              lines.some(({ flow }) => flow[end] === slug && isHighlighted(flow))
                ? 'border-accent bg-accent-soft'
                : 'border-line-strong bg-subtle',
            )}
          >
            {slug}
          </button>
        </li>
      ))}
    </ul>
  );

  return (
    <figure aria-label="Flow map" className="@container/map flex flex-col gap-2">
      <p aria-hidden="true" className="flex justify-between text-xs font-medium text-muted">
        <span className="flex-1">After reading</span>
        <ArrowRight className="size-3.5" />
        <span className="flex-1 text-end">Called</span>
      </p>
      <div className="grid grid-cols-[min(36%,9rem)_minmax(0,1fr)_min(36%,9rem)]" style={{ height }}>
        {column('source', sources)}
        <div className="@container relative">
          <svg
            aria-hidden="true"
            viewBox={`0 0 100 ${height}`}
            preserveAspectRatio="none"
            className="absolute size-full"
            fill="none"
          >
            {lines.toReversed().map(({ flow, verdict, path, width }) => (
              <Link
                key={`${flow.source} ${flow.target}`}
                href={callsOf(flow)}
                prefetch={false}
                tabIndex={-1}
                className={VERDICTS[verdict].colour}
                {...pointAt(flow)}
              >
                <title>{describe(flow)}</title>
                <path
                  d={path}
                  stroke="currentColor"
                  strokeWidth={width}
                  strokeDasharray={VERDICTS[verdict].dashes}
                  vectorEffect="non-scaling-stroke"
                  opacity={isHighlighted(flow) ? 1 : pointed ? 0.1 : crowded ? 0.45 : 0.7}
                />
                <path d={path} stroke="transparent" strokeWidth={10} vectorEffect="non-scaling-stroke" />
              </Link>
            ))}
          </svg>
          {lines.map(
            ({ flow, verdict, label }) =>
              label && (
                <Link
                  key={`${flow.source} ${flow.target}`}
                  href={callsOf(flow)}
                  prefetch={false}
                  aria-label={describe(flow)}
                  title={describe(flow)}
                  {...pointAt(flow)}
                  style={{ left: `${label.percent}%`, top: label.y }}
                  className={clsx(
                    'absolute flex h-6 -translate-1/2 items-center gap-2 rounded-full border bg-raised px-2 whitespace-nowrap text-xs font-medium tabular-nums shadow-control hover:z-10 hover:border-accent focus-visible:z-10',
                    pointed && !isHighlighted(flow) && 'not-focus:not-hover:opacity-0',
                    label.percent !== 50 && '@max-3xs:hidden',
                  )}
                >
                  {(crowded && !(pointed?.source && pointed.target && isHighlighted(flow))
                    ? [verdict]
                    : present(flow)
                  ).map((each) => {
                    const { icon: Icon, colour } = VERDICTS[each];
                    return (
                      <span key={each} className={clsx('flex items-center gap-0.5', colour)}>
                        <Icon className="size-3" />
                        {compact.format(flow.counts[each])}
                        {!crowded && present(flow).length === 1 && label.percent === 50 && (
                          <span className="@max-xs:hidden">{each}</span>
                        )}
                      </span>
                    );
                  })}
                </Link>
              ),
          )}
        </div>
        {column('target', targets)}
      </div>
      <InWords flows={lines.map(({ flow }) => flow)} callsOf={callsOf} />
      <figcaption className="flex flex-col gap-1.5 border-t pt-3 text-xs text-muted">
        <Legend />
        <p>
          A line takes the look of its gravest outcome.
          {lines.length < flows.length &&
            ` Showing ${lines.length} of ${formatNumber(flows.length)} flows, those stopped most often first. ${picked ? 'See the table' : 'Pick a server, or see the table,'} for the rest.`}
        </p>
      </figcaption>
    </figure>
  );
}

/** A narrow map has no room for its labels, so they are listed beneath it. */
function InWords({ flows, callsOf }: Pick<Props, 'flows' | 'callsOf'>): ReactNode {
  return (
    <ul aria-label="Flows" className="divide-y border-t text-sm @lg/map:hidden">
      {flows.map((flow) => (
        <li key={`${flow.source} ${flow.target}`}>
          <Link href={callsOf(flow)} prefetch={false} className="flex flex-col gap-0.5 py-2 wrap-anywhere">
            <span className="font-medium">
              {flow.source} → {flow.target}
            </span>
            <span className="flex flex-wrap gap-x-3 text-xs">
              {present(flow).map((verdict) => {
                const { icon: Icon, colour } = VERDICTS[verdict];
                return (
                  <span key={verdict} className={clsx('flex items-center gap-1', colour)}>
                    <Icon className="size-3" />
                    {formatNumber(flow.counts[verdict])} {verdict}
                  </span>
                );
              })}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

function Legend(): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-4 gap-y-1">
      {Object.values(VERDICTS).map(({ label, icon: Icon, colour, dashes }) => (
        <span key={label} className="flex items-center gap-1">
          <svg aria-hidden="true" viewBox="0 0 36 4" className={clsx('h-1 w-9', colour)}>
            <path d="M0 2 H36" stroke="currentColor" strokeWidth={2} strokeDasharray={dashes} />
          </svg>
          <Icon className={clsx('size-3', colour)} />
          {label}
        </span>
      ))}
    </p>
  );
}
