import type { ReactNode } from 'react';
import { CodeBlock } from '@/app/_components/code';
import { DecisionBadge } from '@/app/_components/labels';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { VisibleText } from '@/app/_components/visible-text';
import { formatDuration } from '@/app/_lib/format';
import type { EventView } from '@/lib/host/audit/find/view';
import type { ApprovalPayload, DecidedPayload } from '@/lib/host/audit/payloads/call-payloads';
import type { OpenedPayload, Payload } from '@/lib/host/audit/payloads/open';
import type { Outcome } from '@/lib/host/policy/levels';
import { reasonLabel, sentence } from '@/lib/host/policy/reasons';
import { WARNING_LABELS } from '@/lib/host/policy/warning-labels';
import { allOf } from '@/lib/platform/words';
import { ArgumentList } from '../_shared/argument-list';
import { OutcomeBadge } from '../_shared/outcome-badge';
import { readable } from '../_shared/readable';
import { actorName, eventTitle, UNREADABLE } from '../_shared/wording';

const LONGEST_SHOWN = 200_000;
const NAMES_ITS_ACTOR = /^(approval\.answered|input\.answered|payload\.read|grant\.)/;

type Props = { events: EventView[]; payloads?: Record<string, OpenedPayload> };

export function Timeline({ events, payloads }: Props): ReactNode {
  const start = Date.parse(events[0]?.at ?? '');
  return (
    <ol aria-label="Timeline" className="ms-1 flex flex-col">
      {events.map((event, index) => (
        <li
          key={event.id}
          className="relative flex flex-col gap-2 border-s ps-5 pb-5 text-sm last:border-transparent last:pb-0"
        >
          <span className="absolute -start-[5px] top-1.5 size-[9px] rounded-full border-2 border-muted bg-surface" />
          <div className="flex flex-wrap items-center gap-x-2">
            <span className="font-medium">{stepTitle(event, index)}</span>
            {event.decision && event.type === 'call.decided' && <DecisionBadge decision={event.decision as Outcome} />}
            {event.outcome && <OutcomeBadge outcome={event.outcome} />}
            {event.actor && NAMES_ITS_ACTOR.test(event.type) && (
              <span className="text-muted">by {actorName(event)}</span>
            )}
            <span
              className="ms-auto text-xs text-muted tabular-nums"
              title={index > 0 ? new Date(event.at).toLocaleString('en-GB') : undefined}
            >
              {index === 0 ? <Time value={event.at} /> : `+${formatDuration(Date.parse(event.at) - start)}`}
            </span>
          </div>
          <Content event={event} opened={payloads?.[event.id]} />
        </li>
      ))}
    </ol>
  );
}

function stepTitle(event: EventView, index: number): string {
  if (event.type === 'call.decided') return index === 0 ? 'Proposed and decided' : 'Decided again';
  return eventTitle(event);
}

function Content({ event, opened }: { event: EventView; opened?: OpenedPayload }): ReactNode {
  if (opened?.state === 'open') {
    if (event.type === 'call.decided') return <Decision event={event} payload={opened.payload} />;
    if (event.type.startsWith('approval.')) return <Approval payload={opened.payload} />;
    const text = textOf(opened.payload);
    const shown =
      text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}\n… The rest is in the sealed export.` : text;
    return text && <CodeBlock label={`Content: ${eventTitle(event)}`} text={shown} />;
  }
  return (
    <>
      {event.decidedBy?.length ? <p className="text-muted">{event.decidedBy.map(reasonLabel).join(' · ')}</p> : null}
      {opened && opened.state !== 'none' && <p className="text-muted italic">{UNREADABLE[opened.state]}</p>}
    </>
  );
}

function Decision({ event, payload }: { event: EventView; payload: DecidedPayload }): ReactNode {
  const reasons = (payload.reasons ?? []).filter(({ outcome }) => outcome === event.decision);
  const name = payload.facts?.tool;
  return (
    <>
      {[
        ...new Set(
          reasons.map((reason) => sentence(reason) + (reason.rule && reason.text ? ` (rule ${reason.rule})` : '')),
        ),
      ].map((text) => (
        <p key={text}>{text}</p>
      ))}
      {payload.warnings?.map(({ code, destinations = [] }) => (
        <Notice key={code} tone="warn" title={`Warning: ${WARNING_LABELS[code]}`}>
          <VisibleText text={destinations.map(({ destination }) => destination).join(', ')} />
        </Notice>
      ))}
      {payload.repaired && (
        <p className="text-muted">Gatehouse repaired a slip of the model’s in {allOf(payload.repaired)}.</p>
      )}
      {name && name !== event.tool && <CodeBlock label="What was asked for" text={name} />}
      <div className="rounded-lg border bg-subtle p-3">
        <ArgumentList
          values={payload.arguments ?? {}}
          matches={payload.matches ?? []}
          explain={(found) => (
            <span className="text-xs text-muted">
              The marked text appears in an earlier result from {allOf([...new Set(found.map(({ server }) => server))])}
              . The trace shows every result that holds it.
            </span>
          )}
        />
      </div>
    </>
  );
}

function Approval({ payload }: { payload: ApprovalPayload }): ReactNode {
  const { group, expiresAt, note, reason, remembered } = payload;
  return (
    <>
      {expiresAt && (
        <p className="text-muted">
          Asked of {group ? `the group ${group}` : 'the member'}, until <Time value={expiresAt} exact />.
        </p>
      )}
      {remembered && <p className="text-muted">Remembered for the conversation.</p>}
      {reason && <CodeBlock label="Reason" text={reason} />}
      {note && <CodeBlock label="Note" text={note} />}
    </>
  );
}

type Block = { type?: string; text?: string; mimeType?: string; uri?: string; resource?: Block };

/** A result as its text, with a note for each file in it. Anything else as it was recorded. */
function textOf(payload: Payload): string {
  const { result, ...rest } = payload as { result?: { content?: Block[]; structuredContent?: unknown; note?: string } };
  const others = Object.entries(rest).filter(([, value]) => value != null);
  const blocks = (result?.content ?? []).map((block) => {
    const { text, mimeType, uri } = block.resource ?? block;
    return text ?? `[${[block.type, mimeType, uri].filter(Boolean).join(' ')}]`;
  });
  const extra = others.length > 0 ? readable(Object.fromEntries(others)) : '';
  const note = result?.note && `[Note from Gatehouse: ${result.note}]`;
  return [note, ...blocks, readable(result?.structuredContent), extra].filter(Boolean).join('\n\n').trimEnd();
}
