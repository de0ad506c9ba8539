'use client';

import { Settings2, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/app/_components/button';
import { Section } from '@/app/_components/card';
import { Checkbox, SearchInput, Select, Switch } from '@/app/_components/field';
import { EmptyState } from '@/app/_components/loaded';
import { type Column, Table } from '@/app/_components/table';
import { usePanel } from '@/app/_lib/use-panel';
import type { ToolView } from '@/lib/host/servers/views';
import { plural } from '@/lib/platform/words';
import { useDraft } from '../_draft/context';
import { BulkActions } from './bulk-actions';
import { ApprovalCell, EffectCell, NameCell } from './tool-cells';
import { ToolPanel } from './tool-panel';
import { canAllow, type ServerEditing } from './use-server-entry';

const PAGE = 250;

export function ToolTable({ editing }: { editing: ServerEditing }): ReactNode {
  const { view, server, entryOf, setAllowed } = editing;
  const { editable } = useDraft();
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState('all');
  const [most, setMost] = useState(PAGE);
  const [selection, setSelection] = useState(new Set<string>());
  const [opened, setOpened] = usePanel('tool');

  const filters: Record<string, (tool: ToolView) => boolean> = {
    allowed: (tool) => entryOf(tool) !== undefined,
    unlisted: (tool) => entryOf(tool) === undefined,
    unclassified: (tool) => entryOf(tool) !== undefined && !entryOf(tool)?.effect,
    flagged: ({ flags, status }) => flags.length > 0 || (status !== 'allowed' && status !== 'unlisted'),
  };
  const words = search.toLowerCase().split(/\s+/);
  const matching = view.tools.filter((tool) => {
    const text = `${tool.name} ${tool.definition?.description ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (filters[filter]?.(tool) ?? true);
  });
  // A bulk edit never reaches a row that the search has hidden.
  const selected = matching.filter(({ name }) => selection.has(name));
  const select = (tools: ToolView[]): void => setSelection(new Set(tools.map(({ name }) => name)));
  const openedTool = view.tools.find(({ name }) => name === opened);

  const selectColumn: Column<ToolView> = {
    header: 'Select',
    className: 'w-8',
    headerCell: (
      <Checkbox
        label="Select all"
        hideLabel
        checked={selected.length === matching.length}
        onChange={({ target }) => select(target.checked ? matching : [])}
      />
    ),
    cell: (tool) => (
      <Checkbox
        label={`Select ${tool.name}`}
        hideLabel
        checked={selection.has(tool.name)}
        onChange={({ target }) =>
          select(target.checked ? [...selected, tool] : selected.filter((each) => each !== tool))
        }
      />
    ),
  };
  const columns: Column<ToolView>[] = [
    ...(editable ? [selectColumn] : []),
    { header: 'Tool', cell: (tool) => <NameCell tool={tool} /> },
    {
      header: 'Allowed',
      className: 'w-16',
      cell: (tool) => (
        <Switch
          label={`Allow ${tool.name}`}
          hideLabel
          checked={entryOf(tool) !== undefined}
          disabled={!editable || (!entryOf(tool) && !canAllow(tool))}
          onChange={({ target }) => setAllowed([tool], target.checked)}
        />
      ),
    },
    {
      header: 'Effect',
      secondary: true,
      className: 'w-44 [td&]:align-top',
      cell: (tool) => <EffectCell tool={tool} editing={editing} />,
    },
    {
      header: 'Approval',
      secondary: true,
      className: 'w-56 [td&]:align-top',
      cell: (tool) => <ApprovalCell tool={tool} editing={editing} />,
    },
    {
      header: 'Details',
      hideHeader: true,
      className: 'w-10',
      cell: ({ name }) => <IconButton label={`Details of ${name}`} icon={Settings2} onClick={() => setOpened(name)} />,
    },
  ];

  if (view.tools.length === 0) return <EmptyState icon={Wrench} title="This server lists no tools" />;
  return (
    <Section
      title="Tools"
      description={`${server.tools.size} of ${view.tools.length} allowed. The model sees only allowed tools, as they are defined now. A tool with no effect chosen counts as destructive.`}
    >
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput
          label="Find a tool"
          className="w-56"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Select aria-label="Show" value={filter} onChange={({ target }) => setFilter(target.value)}>
          <option value="all">All tools</option>
          <option value="allowed">Allowed</option>
          <option value="unlisted">Not allowed</option>
          <option value="unclassified">No effect chosen</option>
          <option value="flagged">Flagged or changed</option>
        </Select>
        {editable && <BulkActions editing={editing} shown={matching} selected={selected} />}
      </div>
      {matching.length === 0 ? (
        <EmptyState icon={Wrench} title="No tool matches" />
      ) : (
        <Table
          label="Tools"
          columns={columns}
          rows={matching.slice(0, most)}
          rowKey={({ name }) => name}
          isSelected={({ name }) => selection.has(name)}
          className="max-h-[70dvh]"
        />
      )}
      {matching.length > most && (
        <Button size="sm" className="self-center" onClick={() => setMost(most + PAGE)}>
          Show more ({plural(matching.length - most, 'tool')} left)
        </Button>
      )}
      {openedTool && <ToolPanel tool={openedTool} editing={editing} onClose={() => setOpened(null)} />}
    </Section>
  );
}
