import { expect, test } from 'vitest';
import { compileCondition, parsingOnce } from './conditions';
import { wildcard } from './values';

// [satisfies an ask or deny rule, satisfies an allow rule]
const YES = [true, true];
const NO = [false, false];
const DOUBT = [true, false];

const ours = { emailDomainIn: ['Example.com'] };
const docs = { urlHostIn: ['example.com', '*.docs.test'] };
const folder = { pathUnder: ['/srv/docs/'] };

test.each([
  [{ above: 500 }, 501, YES],
  [{ above: 500 }, 500, NO],
  [{ above: 500 }, '5', DOUBT],
  [{ above: 500 }, undefined, DOUBT],
  [{ above: 500 }, null, DOUBT],
  [{ above: 500 }, [], DOUBT],
  [{ above: 500 }, [1, 900], DOUBT],
  [{ above: 500 }, [600, 900], YES],
  [{ above: 500, optional: true }, undefined, [false, true]],
  [{ above: 500, optional: true }, 'many', DOUBT],
  [{ below: 0 }, -1, YES],
  [{ equals: false }, false, YES],
  [{ equals: true }, 'true', DOUBT],
  [{ in: ['a', 'b'] }, 'c', NO],
  [{ notIn: ['a'] }, 'c', YES],
  [{ notIn: ['a'] }, { a: 1 }, DOUBT],
  [{ present: true }, 0, YES],
  [{ present: true }, undefined, NO],
  [{ present: false }, undefined, YES],
  [{ present: false }, null, DOUBT],
  [ours, 'ada@EXAMPLE.com', YES],
  [ours, 'Ada Byron <ada@example.com>', YES],
  [ours, 'ada@example.com; bo@example.com', YES],
  [ours, 'ada@example.com, eve@other.test', DOUBT],
  [ours, 'ada@example.com.other.test', NO],
  [ours, 'ada@mail.example.com', NO],
  [ours, 'ada@exаmple.com', NO],
  [ours, 'eve@other.test <ada@example.com>', DOUBT],
  [ours, '"eve@other.test"@example.com', DOUBT],
  [ours, 'eve%other.test@example.com', DOUBT],
  [ours, 'ada@example.com\nBcc: eve@other.test', DOUBT],
  [{ emailDomainNotIn: ['example.com'] }, 'ada@example.com', NO],
  [{ emailDomainNotIn: ['example.com'] }, 'everyone', DOUBT],
  [docs, 'HTTPS://Example.com./a', YES],
  [docs, 'https://a.b.docs.test:8443', YES],
  [docs, 'https://mydocs.test', NO],
  [docs, 'https://other.test/example.com', NO],
  [docs, 'https://example.com@other.test', DOUBT],
  [docs, 'https://example.com\\@other.test', DOUBT],
  [docs, 'example.com', DOUBT],
  [{ urlHostNotIn: ['example.com'] }, 'https://other.test', YES],
  [folder, '/srv//docs/./a/../b.txt', YES],
  [folder, '/srv/docs/../keys', NO],
  [folder, '/srv/docs-private', NO],
  [folder, '/srv/docs/%2e%2e/keys', DOUBT],
  [folder, '/srv/docs/..\\keys', DOUBT],
  [folder, 'docs/a', DOUBT],
  [{ matches: '(?i)^select\\b' }, 'SELECT 1', YES],
  [{ matches: '^(a+)+$' }, `${'a'.repeat(5000)}!`, NO],
  [{ matches: '1' }, 1, DOUBT],
])('%j against case %#', (operator, value, expected) => {
  const verdicts = [true, false].map((strict) =>
    compileCondition({ path: '/v', ...operator }, strict)({ v: value }, parsingOnce()),
  );
  expect(verdicts).toEqual(expected);
});

test('a path reaches nested and escaped keys, and nothing inherited', () => {
  expect(compileCondition({ path: '/a~1b/0/c', equals: 1 }, false)({ 'a/b': [{ c: 1 }] }, parsingOnce())).toBe(true);
  expect(compileCondition({ path: '/constructor', present: true }, false)({}, parsingOnce())).toBe(false);
});

test.each([
  ['delete_*', 'delete_user', true],
  ['*_user*', 'delete_users', true],
  ['a*a', 'a', false],
  ['a.b', 'axb', false],
])('the tool pattern %s covers %s: %s', (pattern, name, expected) => {
  expect(wildcard(pattern)(name)).toBe(expected);
});
