import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const read = (file) => readFileSync(file, 'utf8');
const withoutFences = (text) => text.replace(/^```.*?^```/gms, '');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, match]) => match);

const linksIn = (text) => found(withoutFences(text).replace(/`[^`\n]*`/g, ''), /\]\((?!https?:)([^)\s]+)\)/g);

/** As GitHub makes them from headings. */
const anchorsOf = (file) =>
  found(withoutFences(read(file)), /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function brokenLinks(file, text = read(file)) {
  return linksIn(text).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
}

test.each(['README.md', ...PAGES])('every link, source path and npm script that %s names exists', (file) => {
  const text = read(file);
  const { scripts } = JSON.parse(read('package.json'));
  expect(brokenLinks(file)).toEqual([]);
  expect(found(text, /`((?:app|db|e2e|lib|scripts)\/[^`*\s]+)`/g).filter((path) => !existsSync(path))).toEqual([]);
  expect(found(text, /npm run (?:-s )?([\w-]+)/g).filter((name) => !(name in scripts))).toEqual([]);
});

test('a missing page and a missing heading are noticed', () => {
  const text = '[a](docs/api.md#tokens) [b](docs/api.md#nowhere) ![c](nothing.png) [d](#limits) [e](#nowhere)';
  expect(brokenLinks('README.md', text)).toEqual(['docs/api.md#nowhere', 'nothing.png', '#nowhere']);
});

test('the README lists every page', () => {
  expect(linksIn(read('README.md'))).toEqual(expect.arrayContaining(PAGES));
});
