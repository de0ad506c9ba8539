import { describe, expect, test } from 'vitest';
import { splitBlocks } from './blocks';
import { normaliseFormulae } from './formulae';
import { tooCostly } from './too-costly';
import { closeUnfinished } from './unfinished';

describe('splitting into blocks', () => {
  test('keeps code, loose lists and formulae whole, and loses no text', () => {
    const blocks = ['Intro\n', '```js\na\n\nb\n```\n', '1. one\n\n   more\n\n2. two\n', '$$\na\n\nb\n$$\n', 'End'];
    expect(splitBlocks(blocks.join('\n'))).toEqual(blocks);
  });

  test('keeps a reference with its definition', () => {
    expect(splitBlocks('See [this][1].\n\n[1]: https://example.com')).toHaveLength(1);
  });
});

describe('formulae', () => {
  test.each([
    ['so \\(x^2\\) and $y$', 'so $$x^2$$ and $$y$$'],
    ['\\[ a = b \\]', '$$\na = b\n$$'],
    ['$$a = b$$', '$$\na = b\n$$'],
  ])('%s is read as maths', (text, expected) => expect(normaliseFormulae(text)).toBe(expected));

  test.each(['from $5 to $10', 'US$5, or $5-$10', '`$a$` stays', '```sh\necho $a$ \\(x\\)\n```'])(
    '%s is left alone',
    (text) => expect(normaliseFormulae(text)).toBe(text),
  );
});

test.each([
  ['a **bo', 'a **bo**'],
  ['a **bold*', 'a **bold**'],
  ['a **bold**', 'a **bold**'],
  ['a **', 'a'],
  ['run `npm', 'run `npm`'],
  ['see [the docs](https://exa', 'see the docs'],
  ['Totals\n| a | b |\n| --', 'Totals'],
  ['| a |\n| - |\n| 1', '| a |\n| - |\n| 1'],
  ['Title\n-', 'Title'],
  ['so $$x^', 'so '],
  ['```js\na ** b\n``', '```js\na ** b'],
])('half-written %j shows as %j', (text, expected) => expect(closeUnfinished(text)).toBe(expected));

test.each([
  ['unmatched emphasis', 'a* '.repeat(5000), true],
  ['unmatched brackets', 'a]'.repeat(5000), true],
  ['a deep quotation', '> '.repeat(100), true],
  ['a deep list', `${'- 1. '.repeat(100)}a`, true],
  ['links that never close', '[a]('.repeat(10_000), true],
  ['the same after what only looks like a fence', `    ~~~\n${'[a]('.repeat(10_000)}`, true],
  ['titles that never close', '[a](b (aaaaaaaaaaaaa'.repeat(1900), true],
  ['comments that never close', 'a <!--'.repeat(6000), true],
  ['an endless table', '|1|2|\n'.repeat(5000), true],
  ['a long table of links', '| **Name** | [a_b](https://example.com) |\n'.repeat(400), false],
  ['long code', `~~~c\n${'a[i] *= b_c;\n'.repeat(3000)}~~~`, false],
])('%s is shown as plain text only if parsing it would be slow', (_name, block, costly) =>
  expect(tooCostly([block])).toEqual([costly]),
);

test('blocks that are each affordable share one allowance, and cheap ones after them are still parsed', () => {
  const heavy = 'a* '.repeat(3500);
  expect(tooCostly([heavy, heavy, heavy, 'The **end**'])).toEqual([false, false, true, false]);
});
