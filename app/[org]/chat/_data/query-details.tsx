import { type ReactNode, use } from 'react';
import { CodeBlock } from '@/app/_components/code';
import type { CallView } from '@/lib/host/chat/conversations/views';
import type { QueryResult } from '@/lib/host/chat/tables/query-data';
import { allOf } from '@/lib/platform/words';
import { useServerName } from '../_state/use-offer';
import { DataTable } from './data-table';
import { ShownContext } from './shown-context';

/** A query that ran: its SQL, its rows, and where they came from. */
export function QueryDetails({ call, result }: { call: CallView; result: QueryResult }): ReactNode {
  const nameOf = useServerName();
  const shown = use(ShownContext);
  const { columns, rows, more, read } = result;
  const path = shown && more ? `${shown.path}/calls/${call.id}/table` : undefined;
  return (
    <div className="flex flex-col gap-3 border-t p-3">
      <CodeBlock label="SQL" text={String(call.arguments.sql)} />
      {read.length > 0 && (
        <p className="text-muted wrap-anywhere">
          It read {allOf(read.map(({ table, source }) => `${table}, from ${nameOf(source)}`))}.
        </p>
      )}
      {rows.length > 0 || more ? (
        <DataTable label="Result" {...{ columns, rows, more, path }} />
      ) : (
        <p className="text-muted">No rows.</p>
      )}
    </div>
  );
}
