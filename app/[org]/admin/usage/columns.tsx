import { Meter } from '@/app/_components/bar-chart';
import type { Column } from '@/app/_components/table';
import { formatMoney } from '@/lib/host/models/usage/money';
import type { Totals } from '@/lib/host/models/usage/report';
import { formatNumber } from '@/lib/platform/words';

export function countColumn(header: string, key: keyof Totals, secondary = true): Column<Totals> {
  return { header, secondary, align: 'end', cell: (row) => formatNumber(row[key]) };
}

export function costColumn(currency: string): Column<Totals> {
  return { header: 'Cost', align: 'end', cell: ({ cost }) => formatMoney(cost, currency) };
}

export function shareColumn(header: string, key: keyof Totals, total: Totals): Column<Totals> {
  return {
    header,
    secondary: true,
    className: 'w-48',
    cell: (row) => {
      const percent = Math.round((100 * row[key]) / (total[key] || 1));
      return (
        <div className="flex items-center gap-2 tabular-nums">
          <Meter label={header} value={percent} max={100} />
          <span className="w-10 shrink-0 text-end text-muted">{percent}%</span>
        </div>
      );
    },
  };
}
