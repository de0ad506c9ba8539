'use client';

import { useParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_components/button';
import { Card, Details } from '@/app/_components/card';
import { Confirm } from '@/app/_components/dialog';
import { Loaded } from '@/app/_components/loaded';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { api } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { IncidentReport } from '@/lib/host/admin/incidents/report';
import { plural } from '@/lib/platform/words';
import { DownloadLink } from '../../../_parts/download-link';
import { IncidentTables } from './tables';

const byAt = (who: string | null, when: Date | null): ReactNode =>
  when && (
    <>
      By {who}, <Time value={when} exact />
    </>
  );

export default function IncidentPage(): ReactNode {
  const path = `quarantines/${encodeURIComponent(useParams<{ id: string }>().id)}`;
  // Each reading is recorded, so coming back to the window must not make another.
  const query = useApi<IncidentReport>(path, { revalidateOnFocus: false });
  const writable = useViewer().can('console:write');
  const [lifting, setLifting] = useState(false);
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          <Card
            title={`${report.server} ${report.liftedAt ? 'was' : 'is'} quarantined`}
            actions={
              <>
                <DownloadLink path={`${path}/report.csv`}>Export the report</DownloadLink>
                {writable && !report.liftedAt && <Button onClick={() => setLifting(true)}>Lift…</Button>}
              </>
            }
          >
            <Details
              items={[
                ['Unsafe since', <Time key="since" value={report.since} exact />],
                ['Read by', `${plural(report.members, 'member')}, in ${plural(report.conversations, 'chat')}`],
                ['Placed', byAt(report.placedBy, report.placedAt)],
                ['Lifted', byAt(report.liftedBy, report.liftedAt)],
              ]}
            />
          </Card>
          {!report.complete && (
            <Notice tone="warn">There is more than this page shows. The export has all of it.</Notice>
          )}
          <IncidentTables report={report} />
          <Confirm
            open={lifting}
            danger
            title={`Lift the quarantine of ${report.server}?`}
            description="The chats that read it can call servers again, with its text still in them. The server resumes, unless it was paused before or is under another quarantine."
            confirmLabel="Lift"
            onConfirm={() => api.delete(path).then(query.reload)}
            onClose={() => setLifting(false)}
          />
        </>
      )}
    </Loaded>
  );
}
