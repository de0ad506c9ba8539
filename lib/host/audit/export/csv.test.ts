import { expect, test } from 'vitest';
import { csvRows } from './csv';

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '  =1', '＝1', '"=1'])('%j cannot become a formula', (cell) => {
  expect(csvRows([[cell]]).replace(/^"/, '')).toMatch(/^'/);
});

test('a formula cannot start where another locale would split the cell', () => {
  expect(csvRows([['a;=1', 'b\t@x', 'c\n+1']])).toBe(`"a;'=1","b\t'@x","c\n'+1"\r\n`);
});

test('ordinary cells are left alone', () => {
  expect(csvRows([['a-b', 'x, "y"', 3, null, true]])).toBe('a-b,"x, ""y""",3,,true\r\n');
});
