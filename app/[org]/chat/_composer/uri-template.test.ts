import { expect, test } from 'vitest';
import { expand, variablesOf } from './uri-template';

test.each([
  ['notes://{id}', 'notes://a%2Fb%20c'],
  ['file:///{+id}', 'file:///a/b%20c'],
  ['notes://all{/page,id}', 'notes://all/2/a%2Fb%20c'],
  ['notes://all{?page,absent,id}', 'notes://all?page=2&id=a%2Fb%20c'],
  ['notes://all{?absent}', 'notes://all'],
])('%s expands to %s', (template, uri) => expect(expand(template, { id: 'a/b c', page: '2' })).toBe(uri));

test('only a query’s variables are optional', () => {
  expect(variablesOf('notes://{id}/{id}{?page}')).toEqual([
    { name: 'id', required: true },
    { name: 'page', required: false },
  ]);
});
