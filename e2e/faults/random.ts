import { createHash } from 'node:crypto';

/** Choices that follow from a seed and a name, so that a run can be repeated. Its timing still varies. */
export function randomSource(seed, name) {
  let drawn = 0;
  const next = () => createHash('sha256').update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(next() * limit);
  return {
    below,
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
