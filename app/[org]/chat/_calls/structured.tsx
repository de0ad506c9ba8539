import type { ReactNode } from 'react';
import { Details } from '@/app/_components/card';
import { CodeBlock } from '@/app/_components/code';
import { Table } from '@/app/_components/table';
import type { Cell } from '@/lib/host/chat/tables/table';
import { ownValue } from '@/lib/host/policy/same-value';
import { isExactNumber } from '@/lib/platform/exact-number';
import { isRecord, stringifyJson } from '@/lib/platform/json';
import { formatNumber } from '@/lib/platform/words';
import { DownloadTable, type TableData } from '../_data/download-table';

type Row = Record<string, unknown>;

const MOST_ROWS = 200;
const MOST_COLUMNS = 30;

const isTable = (value: unknown): value is Row[] => Array.isArray(value) && value.length > 0 && value.every(isRecord);

const columnsOf = (rows: Row[]): string[] => [...new Set(rows.flatMap(Object.keys))];

function show(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item !== 'object' || isExactNumber(item)))
    return value.join(', ') || '—';
  if (value == null || value === '') return '—';
  return typeof value === 'object' ? stringifyJson(value) : String(value);
}

function dataOf(rows: Row[]): TableData {
  const columns = columnsOf(rows);
  const cellOf = (value: unknown): Cell =>
    value == null || value === '' ? null : typeof value === 'number' ? value : show(value);
  return {
    columns,
    rows: rows.map((row) => columns.map((name) => cellOf(ownValue(row, name)))),
  };
}

/** Data as a table or as labelled values where it has such a shape, and otherwise as JSON. */
export function Structured({ label, value, nested }: { label: string; value: unknown; nested?: boolean }): ReactNode {
  const json = (): ReactNode => <CodeBlock label={label} text={stringifyJson(value, 2)} />;

  if (isTable(value)) {
    const rows = value.slice(0, MOST_ROWS);
    const headers = columnsOf(rows);
    if (headers.length > MOST_COLUMNS) return json();
    const columns = headers.map((header) => ({
      header,
      cell: (row: Row) => show(ownValue(row, header)),
      className: 'align-top',
    }));
    return (
      <>
        <Table
          label={label}
          rows={rows}
          columns={columns}
          rowKey={(_row, index) => String(index)}
          className="max-h-96"
        />
        {value.length > rows.length && (
          <p className="text-xs text-muted">
            The first {MOST_ROWS} of {formatNumber(value.length)} rows.
          </p>
        )}
        {value.length > 1 && <DownloadTable from={() => dataOf(value)} />}
      </>
    );
  }
  if (!isRecord(value) || nested || Object.keys(value).length > MOST_ROWS) return json();

  const entries = Object.entries(value);
  const plain = entries.filter(([, item]) => !isTable(item) && !isRecord(item));
  return (
    <>
      {plain.length > 0 && (
        <Details
          items={plain.map(([name, item]) => [
            name,
            <span key={name} dir="auto" className="whitespace-pre-wrap">
              {show(item)}
            </span>,
          ])}
        />
      )}
      {entries
        .filter((entry) => !plain.includes(entry))
        .map(([name, item]) => (
          <div key={name} className="flex flex-col gap-1">
            <p className="text-muted">{name}</p>
            <Structured label={name} value={item} nested />
          </div>
        ))}
    </>
  );
}
