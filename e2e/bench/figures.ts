const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values) => quantile(values, 0.5);

export const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en-GB');

export const spread = (values) => `${rounded(median(values))} ms (p95 ${rounded(quantile(values, 0.95))})`;

/** A row of the report: times beside the floor's, held to a ratio of their medians. */
export function againstFloor(measure, times, floor, most) {
  const ratio = median(times) / median(floor);
  const result = `${spread(times)}; floor ${spread(floor)}; ${rounded(ratio)} × floor`;
  return { measure, result, target: `At most ${most} × floor`, met: ratio <= most };
}

export function atMost(measure, value, unit, most) {
  return { measure, result: `${rounded(value)} ${unit}`, target: `At most ${most} ${unit}`, met: value <= most };
}

/** Does `work` this many times, `width` at once, and returns the results. Each worker is told its number. */
export async function repeat(times, work, width = 1) {
  const results = [];
  let next = 0;
  const worker = async (_, number) => {
    for (let index = next++; index < times; index = next++) results[index] = await work(index, number);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
