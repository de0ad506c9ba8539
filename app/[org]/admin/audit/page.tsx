'use client';

import { Download, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { EmptyState, Loaded, LoadMore } from '@/app/_components/loaded';
import { Page } from '@/app/_components/page-frame';
import { withQuery } from '@/app/_lib/api';
import { usePaged } from '@/app/_lib/use-paged';
import { useSearch } from '@/app/_lib/use-search';
import type { EventView } from '@/lib/host/audit/find/view';
import { EventPanel } from './_explorer/event-panel';
import { EventTable } from './_explorer/event-table';
import { ExportDialog } from './_explorer/export-dialog';
import { FilterBar } from './_explorer/filter-bar';
import { AuditTabs } from './_shared/audit-tabs';

export default function AuditPage(): ReactNode {
  const [{ event: openId, ...filters }, setSearch] = useSearch();
  const events = usePaged<EventView>(withQuery('audit', filters));
  const [exporting, setExporting] = useState(false);
  const open = (event: string | null): void => setSearch({ event });

  return (
    <Page
      title="Audit"
      description="Every call, decision and change, newest first."
      width="wide"
      actions={
        <Button icon={Download} onClick={() => setExporting(true)}>
          Export
        </Button>
      }
    >
      <AuditTabs />
      <div className="flex flex-col gap-3">
        <FilterBar filters={filters} onChange={setSearch} />
        <Loaded
          query={events}
          empty={
            <EmptyState icon={ScrollText} title="No events match">
              Remove a filter or widen the period. You can paste the id of an event, a call, a conversation or a member.
            </EmptyState>
          }
        >
          {(rows) => <EventTable events={rows} openId={openId} onOpen={open} />}
        </Loaded>
        <LoadMore query={events} />
      </div>
      {openId && <EventPanel key={openId} id={openId} onClose={() => open(null)} />}
      {exporting && <ExportDialog filters={filters} onClose={() => setExporting(false)} />}
    </Page>
  );
}
