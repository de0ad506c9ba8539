import type { Column } from '@/app/_components/table';
import { formatNumber } from '@/app/_lib/format';
import { formatMoney } from '@/lib/host/usage/money';
import type { Totals } from '@/lib/host/usage/report';

export function countColumn(header: string, key: keyof Totals, secondary = true): Column<Totals> {
  return { header, secondary, align: 'end', cell: (row) => formatNumber(row[key]) };
}

export function costColumn(currency: string): Column<Totals> {
  return { header: 'Cost', align: 'end', cell: ({ cost }) => formatMoney(cost, currency) };
}
