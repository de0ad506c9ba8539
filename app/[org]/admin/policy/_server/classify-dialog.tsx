'use client';

import { type ReactNode, useState } from 'react';
import { Badge } from '@/app/_components/badge';
import { Button } from '@/app/_components/button';
import { Dialog } from '@/app/_components/dialog';
import { Disclosure } from '@/app/_components/disclosure';
import { Checkbox } from '@/app/_components/field';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { type Column, Table } from '@/app/_components/table';
import { VisibleText } from '@/app/_components/visible-text';
import { withQuery } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { KIND_FACTS } from '@/lib/host/policy/classify/kinds';
import { defaultApproval, EFFECTS, type Effect, isAbove, type Kind, type Trust } from '@/lib/host/policy/levels';
import type { Classification } from '@/lib/host/servers/classify';
import { formatNumber, plural } from '@/lib/platform/words';
import { APPROVAL_WORDS, DATA_WORDS, EFFECT_WORDS } from '../_parts/wording';
import { destinationText } from './tool-cells';
import type { ServerEditing } from './use-server-entry';

type Tool = Classification['tools'][number];

const AUDIENCES = { public: 'Can post publicly', outsiders: 'Can reach outsiders', web: 'Can open any web address' };

const onlyReads = (effect: Effect | undefined): boolean => effect === 'read' || effect === 'fetch';

const why = (reason?: string): ReactNode =>
  reason && (
    <p className="text-xs text-muted">
      <VisibleText text={reason} />
    </p>
  );

const columnsUnder = (trust: Trust): Column<Tool>[] => [
  {
    header: 'Tool',
    className: 'w-2/5 align-top wrap-anywhere',
    cell: ({ name, reasons }) => (
      <>
        <span className="font-mono text-xs">
          <VisibleText text={name} />
        </span>
        {why(reasons.effect)}
      </>
    ),
  },
  {
    header: 'Where data goes',
    className: 'align-top wrap-anywhere',
    cell: ({ entry: { destinations }, audience, reasons }) => (
      <>
        {audience && <Badge tone="warn">{AUDIENCES[audience]}</Badge>}
        {why(reasons.audience)}
        <p>{destinations ? destinationText(destinations) : !audience && 'This server'}</p>
        {why(reasons.destinations)}
      </>
    ),
  },
  {
    header: 'Approval',
    className: 'w-1/4 align-top',
    cell: ({ entry: { effect, approval = defaultApproval(effect, trust) }, reasons }) => (
      <>
        {APPROVAL_WORDS[approval].label}
        {why(trust === 'untrusted' && onlyReads(effect) ? 'The server is untrusted.' : reasons.approval)}
      </>
    ),
  },
];

type Props = { editing: ServerEditing; onClose: () => void };

function Proposal({ editing, proposal, onClose }: Props & { proposal: Classification }): ReactNode {
  const { entry, server, change } = editing;
  const written = new Map(Object.entries(entry.tools ?? {}));
  // What the admin has already decided stands: a tool's effect, that it is off, or a higher data level.
  const isDecided = ({ name }: Tool): boolean =>
    Boolean(written.get(name)?.effect) || written.get(name)?.enabled === false;
  const open = proposal.tools.filter((tool) => !isDecided(tool));
  const [flagged, tools] = [open.filter((tool) => tool.flagged), open.filter((tool) => !tool.flagged)];
  const data = entry.data && isAbove(entry.data, proposal.data) ? entry.data : proposal.data;
  const outward = tools.filter(({ audience }) => audience).length;

  function accept(readsOnly: boolean): void {
    const next = new Map(written);
    for (const { name, entry: proposed } of tools) {
      // The definition that is already pinned stays so: accepting a changed one is a review's to do.
      if (!readsOnly || onlyReads(proposed.effect))
        next.set(name, { ...proposed, ...written.get(name), effect: proposed.effect });
    }
    for (const [name, tool] of readsOnly ? next : [])
      if (!onlyReads(tool.effect)) next.set(name, { ...tool, enabled: false });
    change({ kind: proposal.kind, data, tools: Object.fromEntries(next) });
    onClose();
  }

  return (
    <>
      <ul className="flex list-disc flex-col gap-1 ps-4 text-sm">
        <li>
          Its data is <strong className="font-medium">{DATA_WORDS[data].label.toLowerCase()}</strong>.{' '}
          {data === proposal.data ? proposal.dataReason : 'You chose that, and it is stricter than the proposal.'}
        </li>
        <li>
          {outward > 0 ? `${plural(outward, 'tool')} can` : 'No tool here seems to'} reach outsiders or the public.
        </li>
        {open.length < proposal.tools.length && (
          <li>What you already chose for {plural(proposal.tools.length - open.length, 'tool')} is kept.</li>
        )}
      </ul>
      {flagged.length > 0 && (
        <Notice tone="warn" title={`${plural(flagged.length, 'flagged tool is', 'flagged tools are')} left out`}>
          Read each in the list of tools, and allow it there if you mean to.
        </Notice>
      )}
      {EFFECTS.map((effect) => {
        const rows = tools.filter((tool) => tool.entry.effect === effect);
        const { label, hint } = EFFECT_WORDS[effect];
        return (
          rows.length > 0 && (
            // A write that passes for a read is the mistake that matters, so the reads are open.
            <Disclosure
              key={effect}
              open={effect === 'read'}
              summary={`${label} (${formatNumber(rows.length)}). ${hint}`}
            >
              <Table
                label={`${label} tools`}
                columns={columnsUnder(server.trust)}
                rows={rows}
                rowKey={({ name }) => name}
                className="max-h-64"
              />
            </Disclosure>
          )
        );
      })}
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" onClick={() => accept(false)}>
          Use the proposal
        </Button>
        <Button onClick={() => accept(true)}>Reads only</Button>
        <span className="text-xs text-muted">“Reads only” allows reads and fetches, and switches the rest off.</span>
      </div>
    </>
  );
}

export function ClassifyDialog({ kind, ...props }: Props & { kind: Kind }): ReactNode {
  const { view, believed } = props.editing;
  const [askLess, setAskLess] = useState(false);
  const query = useApi<Classification>(withQuery(`servers/${view.slug}/classification`, { kind, askLess }));
  return (
    <Dialog
      wide
      title={`${KIND_FACTS[kind].label}: a proposal for ${view.name}`}
      description="It comes from what the server calls its tools, which nobody has checked. It goes into your draft, where you can change any of it."
      onClose={props.onClose}
    >
      {believed && (
        <Checkbox
          label="Ask less where there is a safe way"
          hint="Searches, links from results, drafts, and messages that the person asked for. Publishing shows what that opens."
          checked={askLess}
          onChange={({ target }) => setAskLess(target.checked)}
        />
      )}
      <Loaded query={query}>{(proposal) => <Proposal {...props} proposal={proposal} />}</Loaded>
    </Dialog>
  );
}
