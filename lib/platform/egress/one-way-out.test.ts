import { readdirSync, readFileSync } from 'node:fs';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';

const GLOBALS = ['fetch', 'globalThis.fetch', 'WebSocket', 'EventSource'];
const MODULES = /from "(undici|(node:)?(https?|http2|net|tls|dgram|child_process)|@modelcontextprotocol\/.*stdio.*)"/;
const HARMLESS = /^import \{( (createServer|isIP(v[46])?|STATUS_CODES),?)+ \}/;

async function waysOut(source) {
  // `define` replaces only a name that nothing in scope declares, so a `fetch` that was passed in is left alone.
  const define = Object.fromEntries(GLOBALS.map((name) => [name, 'UNGUARDED']));
  const { code } = await transform(source, { loader: 'ts', define });
  return code.split('\n').filter((line) => line.includes('UNGUARDED') || (MODULES.test(line) && !HARMLESS.test(line)));
}

test('the host has no way out but the guard, and starts no process', async () => {
  const files = ['lib', 'db', 'app/api']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    // The command line runs on an operator's own machine, and talks to Gatehouse itself.
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && !/^lib\/(platform\/egress|cli)\//.test(file));
  expect(files).toContain('lib/client/connect.ts');
  const found = await Promise.all(
    files.map(async (file) => (await waysOut(readFileSync(file, 'utf8'))).map((line) => `${file}: ${line}`)),
  );
  expect(found.flat()).toEqual([]);
});

test('that search finds a way out where there is one', async () => {
  expect(await waysOut('export const leak = () => fetch(url)')).toHaveLength(1);
  expect(await waysOut("import { request } from 'node:https'; request(url)")).toHaveLength(1);
  expect(await waysOut('export const fine = (fetch) => fetch(url)')).toEqual([]);
});
