import { expect, test } from 'vitest';
import { mergeDraft } from './merge';
import { mergeComments } from './merge-comments';
import { printPolicy } from './print';
import { readPolicy } from './read';

const BASE = `version: 1
servers:
  # Out of date
  desk:
    trust: trusted # run by us
    data: internal
    tools:
      search: { effect: read }
models:
  cloud: { accepts: internal }
`;

function putOnTop(draft, published) {
  const [base, mine, theirs] = [BASE, draft, published].map((text) => readPolicy(text).document);
  const { document, clashes } = mergeDraft(base, mine, theirs);
  const text = mergeComments(BASE, draft, printPolicy(document, published));
  expect(readPolicy(text).document).toEqual(document);
  return { text, document, clashes };
}

const rule = (id) => `rules:\n  # For ${id}\n  - id: ${id}\n    when: { tool: search }\n    then: ask\n`;

test('a draft put on top of a newer revision keeps the comments of both', () => {
  const draft = BASE.replace('  # Out of date\n', '')
    .replace('data: internal', 'data: confidential # holds addresses')
    .replace('read }', 'read } # mine');
  const published = BASE.replace('run by us', 'run by IT').replace('read }', 'read } # theirs');
  const { text, clashes } = putOnTop(`# Reviewed in May\n${draft}${rule('legal')}`, published + rule('finance'));
  expect(clashes).toEqual([]);
  expect(text).toMatch(/^# Reviewed in May\nversion/);
  expect(text).toContain('trust: trusted # run by IT');
  expect(text).toContain('data: confidential # holds addresses');
  expect(text).toMatch(/# theirs\s+# mine/);
  expect(text).toMatch(/# For finance\n {2}- id: finance.*# For legal\n {2}- id: legal/s);
  expect(text).not.toContain('Out of date');
});

test('a draft that uses aliases keeps its comments', () => {
  const rules = 'rules:\n  - &first { id: a, when: {}, then: ask }\n  # The same again\n  - { <<: *first, id: b }\n';
  expect(putOnTop(BASE + rules, BASE.replace('trusted', 'standard')).text).toMatch(/# The same again\n {2}- id: b/);
});

test('a draft that changed no comment leaves the newer text as it is', () => {
  const published = BASE.replace('trusted #', 'standard    #');
  expect(putOnTop(BASE, published).text).toBe(published);
});

test('a section that one removed and the other added to keeps the addition', () => {
  const { document } = putOnTop(BASE.replace(/models:.*/s, ''), `${BASE}  lab: { accepts: public }\n`);
  expect(document.models).toEqual({ lab: { accepts: 'public' } });
});
