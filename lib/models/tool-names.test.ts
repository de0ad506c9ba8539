import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessTool, ToolNames } from './tool-names';

const valid = /^[A-Za-z]\w{0,63}$/;

test('any tools get valid, distinct names that map back', () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 128 }),
    fc.stringMatching(/^[a_.-]{1,3}$/),
  );
  const tool = fc.record({ server: fc.stringMatching(/^[a1][a1-]{0,40}$/), name });
  fc.assert(
    fc.property(fc.uniqueArray(tool, { selector: (each) => JSON.stringify(each), maxLength: 40 }), (tools) => {
      const names = new ToolNames(tools);
      for (const each of tools) {
        expect(names.nameOf(each)).toMatch(valid);
        expect(names.toolNamed(names.nameOf(each))).toBe(each);
      }
    }),
  );
});

test('a tool named after another’s digest does not take its calls', () => {
  const alike = [
    { server: 'crm', name: 'a.b' },
    { server: 'crm', name: 'a-b' },
  ];
  const mimic = { server: 'crm', name: new ToolNames(alike).nameOf(alike[0]).replace('crm__', '') };
  const names = new ToolNames([...alike, mimic]);
  for (const tool of [...alike, mimic]) expect(names.toolNamed(names.nameOf(tool))).toBe(tool);
});

test('a tool that is no longer offered is not confused with one that is', () => {
  const names = new ToolNames([{ server: 'crm', name: 'a_b' }]);
  expect(names.nameOf({ server: 'crm', name: 'a_b' })).toBe('crm__a_b');
  expect(names.toolNamed(names.nameOf({ server: 'crm', name: 'a.b' }))).toBeUndefined();
});

test('an unknown name is put in the policy’s terms where it can be', () => {
  expect(guessTool('help_desk__close__all')).toEqual({ server: 'help-desk', name: 'close__all' });
  expect(guessTool('shell')).toEqual({ server: '', name: 'shell' });
});
