'use client';

import { type ReactNode, useState } from 'react';
import { Card } from '@/app/_components/card';
import { Dialog } from '@/app/_components/dialog';
import { Checkbox, Field, Input } from '@/app/_components/field';
import { withQuery } from '@/app/_lib/api';
import { useViewer } from '@/app/_lib/use-viewer';
import { DownloadLink } from '../_shared/download-link';
import type { Filters } from './filter-bar';

export function ExportDialog({ filters, onClose }: { filters: Filters; onClose: () => void }): ReactNode {
  const { can } = useViewer();
  const [from, setFrom] = useState('');
  const [to, setTo] = useState('');
  const [payloads, setPayloads] = useState(true);
  const backwards = from !== '' && to !== '' && to < from;
  return (
    <Dialog title="Export" description="Each export is recorded." onClose={onClose}>
      <Card title="This view" description="The events that pass the present filters, for a spreadsheet. No content.">
        <DownloadLink path={withQuery('audit/export.csv', filters)}>Download CSV</DownloadLink>
      </Card>
      <Card
        title="Sealed record"
        description="Events with their hashes and signed checkpoints, which can be verified offline. Leave the dates empty for all of it."
      >
        <div className="grid grid-cols-2 gap-3">
          <Field label="First day (UTC)">
            <Input type="date" value={from} onChange={({ target }) => setFrom(target.value)} />
          </Field>
          <Field label="Last day (UTC)" error={backwards ? 'The end is before the start.' : undefined}>
            <Input type="date" value={to} onChange={({ target }) => setTo(target.value)} />
          </Field>
        </div>
        <Checkbox
          label="Include arguments, results and changes"
          hint={can('audit:restricted') ? undefined : 'Those that touch restricted data are left out for your role.'}
          checked={payloads}
          onChange={({ target }) => setPayloads(target.checked)}
        />
        {!backwards && (
          <DownloadLink path={withQuery('audit/export', { from, to, payloads })}>Download JSON Lines</DownloadLink>
        )}
      </Card>
      <Card
        title="Who can reach what"
        description="Each member, with the tools that the published policy opens to them."
      >
        <DownloadLink path="audit/access.csv">Download report</DownloadLink>
      </Card>
    </Dialog>
  );
}
