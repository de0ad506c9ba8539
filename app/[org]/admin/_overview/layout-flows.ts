import type { Flow } from '@/lib/host/audit/flows/overview';
import { type CallVerdict, totalOf } from '@/lib/host/audit/flows/verdict';

/** More lines than this cannot be told apart. The rest are in the table, and appear when their server is picked. */
const MOST_LINES = 36;
const LABEL_HEIGHT = 24;
/** Where along its line a label may sit, best first. Far enough apart that neighbours do not touch. */
const LABEL_STOPS = [0.5, 0.3, 0.7, 0.1, 0.9];
const GRAVEST_FIRST: CallVerdict[] = ['blocked', 'declined', 'waiting', 'approved', 'allowed'];

export type Line = {
  flow: Flow;
  verdict: CallVerdict;
  width: number;
  /** An SVG path in a box 100 wide and `height` high. */
  path: string;
  label: { percent: number; y: number } | null;
};

export type FlowLayout = { sources: string[]; targets: string[]; lines: Line[]; rowHeight: number; height: number };

/** Sources stand in one column and targets in another, so a name is never covered, however many servers there are. */
export function layoutFlows(flows: Flow[]): FlowLayout {
  const shown = [...flows].sort(byImportance).slice(0, MOST_LINES);
  const sources = [...new Set(shown.map((flow) => flow.source))].sort();
  const targets = [...new Set(shown.map((flow) => flow.target))].sort(byPull(shown, sources));
  const rows = Math.max(sources.length, targets.length);
  const rowHeight = rows <= 4 ? 72 : rows <= 10 ? 44 : 30;
  const height = rows * rowHeight;
  const busiest = Math.max(...shown.map((flow) => totalOf(flow.counts)));
  const middleOf = (column: string[], slug: string): number => (height * (column.indexOf(slug) + 0.5)) / column.length;
  const taken: NonNullable<Line['label']>[] = [];

  const lines = shown.map((flow): Line => {
    const from = middleOf(sources, flow.source);
    const to = middleOf(targets, flow.target);
    const label = LABEL_STOPS.map((t) => ({ percent: 100 * t, y: from + (to - from) * t * t * (3 - 2 * t) })).find(
      (spot) => taken.every((other) => other.percent !== spot.percent || Math.abs(other.y - spot.y) >= LABEL_HEIGHT),
    );
    if (label) taken.push(label);
    return {
      flow,
      verdict: gravest(flow),
      width: 1.5 + 3 * Math.sqrt(totalOf(flow.counts) / busiest),
      path: `M0 ${from} C33.33 ${from} 66.67 ${to} 100 ${to}`,
      label: label ?? null,
    };
  });
  return { sources, targets, lines, rowHeight, height };
}

function gravest(flow: Flow): CallVerdict {
  return GRAVEST_FIRST.find((verdict) => flow.counts[verdict] > 0) ?? 'allowed';
}

export function byImportance(a: Flow, b: Flow): number {
  const stopped = ({ counts }: Flow): number => counts.blocked + counts.declined;
  return stopped(b) - stopped(a) || totalOf(b.counts) - totalOf(a.counts);
}

/** Orders targets by the mean height of their sources, which spares most crossings. */
function byPull(flows: Flow[], sources: string[]): (a: string, b: string) => number {
  const pull = (target: string): number => {
    const rows = flows.filter((flow) => flow.target === target).map((flow) => sources.indexOf(flow.source));
    return rows.reduce((sum, row) => sum + row, 0) / rows.length;
  };
  return (a, b) => pull(a) - pull(b) || a.localeCompare(b);
}
