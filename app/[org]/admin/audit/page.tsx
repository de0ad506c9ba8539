'use client';

import { Download, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/app/_components/button';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { Page } from '@/app/_components/page-frame';
import { withQuery } from '@/app/_lib/api';
import { usePaged } from '@/app/_lib/use-paged';
import { usePanel } from '@/app/_lib/use-panel';
import { useSearch } from '@/app/_lib/use-search';
import { useViewer } from '@/app/_lib/use-viewer';
import type { EventView } from '@/lib/host/audit/find/view';
import { allOf } from '@/lib/platform/words';
import { EventPanel } from './_explorer/event-panel';
import { EventTable } from './_explorer/event-table';
import { ExportDialog } from './_explorer/export-dialog';
import { FilterBar } from './_explorer/filter-bar';
import { FILTER_LABELS, type Filters, isFilter, mistakesIn } from './_explorer/filters';
import { AuditTabs } from './_shared/audit-tabs';

export default function AuditPage(): ReactNode {
  const [{ event: _event, export: _export, ...search }, setSearch] = useSearch();
  const { can } = useViewer();
  const [openId, open] = usePanel('event');
  const [exporting, showExport] = usePanel('export');
  const filters: Filters = Object.fromEntries(
    Object.entries(search).filter(([name, value]) => isFilter(name) && value),
  );
  const ignored = Object.keys(search).filter((name) => !isFilter(name));
  const mistakes = mistakesIn(filters);
  const events = usePaged<EventView>(
    mistakes.length > 0 ? null : withQuery('audit', { ...filters, oncePerCall: true }),
    // Each search by destination is recorded, so coming back to the window must not repeat it.
    { revalidateOnFocus: !filters.destination },
  );

  return (
    <Page
      title="Audit"
      description="Every call, decision and change, newest first."
      width="wide"
      actions={
        <Button icon={Download} onClick={() => showExport('1')}>
          Export
        </Button>
      }
    >
      <AuditTabs />
      <div className="flex flex-col gap-3">
        <FilterBar filters={filters} onChange={setSearch} />
        {filters.destination && (
          <p className="text-sm text-muted">
            This search is recorded. It leaves out calls whose content was erased
            {can('audit:restricted') ? '.' : ', and for your role those that touch restricted data.'}
          </p>
        )}
        {ignored.length > 0 && (
          <p className="text-sm text-muted wrap-anywhere">
            The link’s {allOf(ignored.map((name) => `“${name}”`))}{' '}
            {ignored.length > 1 ? 'are not filters, and were' : 'is not a filter, and was'} left aside.
          </p>
        )}
        {mistakes.map(({ name, message }) => (
          <Notice
            key={name + message}
            tone="warn"
            title={`The filter “${FILTER_LABELS[name]}” cannot be used`}
            action={
              <Button size="sm" onClick={() => setSearch({ [name]: null })}>
                Remove it
              </Button>
            }
          >
            {message}
          </Notice>
        ))}
        {mistakes.length === 0 && (
          <Loaded
            query={events}
            empty={
              <EmptyState icon={ScrollText} title="No events match">
                Remove a filter or widen the period. You can search for a person or a tool, or paste any id.
              </EmptyState>
            }
          >
            {(rows) => <EventTable events={rows} openId={openId} onOpen={open} />}
          </Loaded>
        )}
        <LoadMore query={events} />
      </div>
      {openId && <EventPanel key={openId} id={openId} onClose={() => open(null)} />}
      {exporting && <ExportDialog filters={filters} onClose={() => showExport(null)} />}
    </Page>
  );
}
