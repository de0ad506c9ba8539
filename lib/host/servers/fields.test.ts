import { expect, test } from 'vitest';
import { Url } from './fields';

const url = 'https://mcp.docs.example/mcp';

test.each([
  ` ${url}\n`,
  `"${url}",`,
  `<${url}>`,
  `\`${url}\``,
  `\u200e${url}\u200b`,
  'MCP.docs.example/mcp',
  `${url}#setup`,
])('reads %j as the plain URL', (pasted) => {
  expect(Url.parse(pasted)).toBe(url);
});

test.each([
  [`{ "mcpServers": { "docs": { "url": "${url}" } } }`, 'Use Import'],
  [`"url": "${url}"`, 'Use Import'],
  [`"${url}`, 'web address'],
  ['https://me:secret@mcp.docs.example', 'in a header'],
])('refuses %j with the next step', (pasted, words) => {
  expect(Url.safeParse(pasted).error.issues[0].message).toContain(words);
});
