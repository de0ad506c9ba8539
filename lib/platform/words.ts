const conjunction = new Intl.ListFormat('en-GB');
const disjunction = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** "a, b and c" */
export const allOf = (words: Iterable<string> = []): string => conjunction.format(words);

/** "a, b or c" */
export const anyOf = (words: Iterable<string> = []): string => disjunction.format(words);

export const formatNumber = (value: number): string => value.toLocaleString('en-GB');

/** "1 row", "2,000 rows" */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

/** These names, and how many more there are of `total`. */
export const nameSomeOf = (names: string[], total: number): string =>
  allOf(total > names.length ? [...names, `${formatNumber(total - names.length)} more`] : names);
