import type { ReactNode } from 'react';
import { Table } from '@/app/_components/table';
import { type Cell, uniqueNames } from '@/lib/host/chat/tables/table';
import { formatNumber } from '@/lib/platform/words';
import { DownloadTable, type TableData } from './download-table';

const MOST_ROWS = 200;
const MOST_COLUMNS = 50;

/** `path` is where all the rows are, if there are `more` than these. */
type Props = TableData & { label: string; more?: boolean; path?: string };

export function DataTable({ label, columns, rows, more, path }: Props): ReactNode {
  const unique = uniqueNames();
  const shown = columns.slice(0, MOST_COLUMNS).map((name, index) => ({
    header: unique(name || `Column ${index + 1}`),
    cell: (row: Cell[]) => row[index] ?? '—',
    align: rows.every((row) => typeof row[index] !== 'string') ? ('end' as const) : undefined,
  }));
  const count = Math.min(rows.length, MOST_ROWS);
  const said = [
    more
      ? `The first ${count} rows of more.`
      : rows.length > count && `The first ${count} of ${formatNumber(rows.length)} rows.`,
    columns.length > MOST_COLUMNS && `The first ${MOST_COLUMNS} columns.`,
  ].filter(Boolean);
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Table
        label={label}
        rows={rows.slice(0, count)}
        columns={shown}
        rowKey={(_row, index) => String(index)}
        className="max-h-72"
      />
      <div className="flex flex-wrap items-center justify-between">
        <span className="text-xs text-muted">{said.length > 0 && `${said.join(' ')} A download has all.`}</span>
        <DownloadTable from={path ?? (() => ({ columns, rows }))} />
      </div>
    </div>
  );
}
