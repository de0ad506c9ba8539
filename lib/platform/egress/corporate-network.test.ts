import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { generate } from 'selfsigned';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { mcpServer } from '@/e2e/support/client';
import { serve } from '@/e2e/support/http-server';
import { startModel } from '@/e2e/support/model-server';

// Node reads its CA variable at start, so each case is a process. It makes one request of each kind.
const TRAFFIC = `
  import { connect } from '@/lib/client/connect';
  import { discoverProvider } from '@/lib/client/oauth/discover';
  import { openModel } from '@/lib/models/open-model';
  import { explainNetworkError, guardedFetch } from '@/lib/platform/egress/fetch';
  import { guardedStream } from '@/lib/platform/egress/stream';
  const { server, oauth, baseUrl } = JSON.parse(process.argv[2]);
  const fetch = guardedFetch({ allow: [] });
  const ask = async () => {
    const stream = guardedStream({ allow: [], maxBytes: 10_000 });
    const send = await openModel({ provider: 'openai-compatible', baseUrl, model: 'm' }, {}, fetch, stream);
    const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Hi' }] }];
    await send({ prompt }, { parts: [] }, { onDelta() {}, onProgress() {} });
  };
  const all = [connect({ url: server, fetch, declare: {} }), discoverProvider(fetch, oauth, undefined, {}), ask()];
  const explain = (error) => (error.name === 'ClientError' ? error : explainNetworkError(error, baseUrl)).message;
  Promise.all(all.map((each) => each.then(() => 'ok', explain))).then((results) => {
    console.log(JSON.stringify(results));
    process.exit();
  });`;

let folder: string;
let identity: { key: string; cert: string };

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'gatehouse-network-'));
  const options = { keyType: 'ec', algorithm: 'sha256' };
  const ca = await generate([{ name: 'commonName', value: 'Test CA' }], {
    ...options,
    extensions: [{ name: 'basicConstraints', cA: true }],
  });
  const leaf = await generate([{ name: 'commonName', value: 'Test server' }], {
    ...options,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  identity = { key: leaf.private, cert: leaf.cert };
  await writeFile(join(folder, 'ca.pem'), ca.cert);
  await build({
    stdin: { contents: TRAFFIC, resolveDir: '.' },
    alias: { '@': '.' },
    bundle: true,
    platform: 'node',
    outfile: join(folder, 'traffic.cjs'),
  });
});
afterAll(() => rm(folder, { recursive: true }));

/** The three counterparts, each behind TLS from the private CA, and a proxy that can reach only them. */
async function network() {
  const model = await startModel(() => ({ text: 'Hello' }));
  onTestFinished(() => model.close());
  const plain = [
    (await mcpServer({ era: 'modern' })).url,
    (await serve((_, response) => response.end())).url,
    model.baseUrl,
  ];
  const fronts = await Promise.all(
    plain.map((target) =>
      serve((request, response) => {
        const { method, headers } = request;
        const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
        request.pipe(
          forward(new URL(request.url, target), { method, headers }, relay).on('error', () => response.destroy()),
        );
      }, createServer(identity)),
    ),
  );
  const hosts = fronts.map(({ host }) => host);
  const tunnels = new Set();
  const proxy = await serve((_, response) => response.writeHead(405).end());
  proxy.server.on('connect', (request, socket) => {
    tunnels.add(request.url);
    const upstream = connect(fronts[hosts.indexOf(request.url)].port, '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => upstream.destroy())
      .pipe(upstream.on('error', () => socket.destroy()))
      .pipe(socket);
  });

  async function run(env) {
    tunnels.clear();
    const [server, oauth, baseUrl] = hosts.map((host, index) => `https://${host}${new URL(plain[index]).pathname}`);
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [join(folder, 'traffic.cjs'), JSON.stringify({ server, oauth, baseUrl })],
      {
        // The proxy's own address is private too, and needs no allowance.
        env: { GATEHOUSE_EGRESS_ALLOW: hosts.join(), NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem'), ...env },
      },
    );
    return JSON.parse(stdout);
  }
  return { run, hosts, tunnels, proxy };
}

test('a certificate from a private CA works with NODE_EXTRA_CA_CERTS, and without it the error says so', async () => {
  const { run } = await network();
  expect(await run({})).toEqual(['ok', 'ok', 'ok']);
  expect(await run({ NODE_EXTRA_CA_CERTS: undefined })).toEqual(
    Array(3).fill(expect.stringContaining('NODE_EXTRA_CA_CERTS')),
  );
});

test('server, OAuth and model traffic follow HTTPS_PROXY and NO_PROXY, and the guard looks first', async () => {
  const { run, hosts, tunnels, proxy } = await network();
  expect(await run({ HTTPS_PROXY: proxy.url })).toEqual(['ok', 'ok', 'ok']);
  expect(tunnels).toEqual(new Set(hosts));
  expect(await run({ HTTPS_PROXY: proxy.url, NO_PROXY: '127.0.0.1' })).toEqual(['ok', 'ok', 'ok']);
  expect(tunnels.size).toBe(0);
  expect(await run({ HTTPS_PROXY: proxy.url, GATEHOUSE_EGRESS_ALLOW: '' })).toEqual(
    Array(3).fill(expect.stringContaining('private or local')),
  );
  expect(tunnels.size).toBe(0);
});
