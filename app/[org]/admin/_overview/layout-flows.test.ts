import { expect, test } from 'vitest';
import { noCounts } from '@/lib/host/audit/flows/verdict';
import { layoutFlows } from './layout-flows';

test('among the flows of 30 servers, a single blocked call is drawn and labelled, and no labels overlap', () => {
  const slugs = Array.from({ length: 30 }, (_, n) => `server-${n}`);
  const flows = slugs.flatMap((source, a) =>
    slugs.flatMap((target, b) =>
      a === b ? [] : { source, target, counts: { ...noCounts(), allowed: 2 + ((a * 7 + b * 13) % 97) } },
    ),
  );
  const attack = Object.assign(flows[400], { counts: { ...noCounts(), blocked: 1 } });

  const { lines } = layoutFlows(flows);
  expect(lines[0]).toMatchObject({ flow: attack, verdict: 'blocked', label: { y: expect.any(Number) } });
  const labels = lines.flatMap(({ label }) => label ?? []);
  expect(labels).toHaveLength(lines.length);
  for (const label of labels) {
    expect(labels.filter(({ percent, y }) => percent === label.percent && Math.abs(y - label.y) < 24)).toEqual([label]);
  }
});
