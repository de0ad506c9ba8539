import { once } from 'node:events';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createGzip, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serve } from '@/e2e/support/http-server';
import { explainNetworkError, guardedFetch } from './fetch';
import { guardedStream } from './stream';

describe.each([
  ['fetch', guardedFetch],
  ['a stream', guardedStream],
])('%s', (_name, guarded) => {
  const failureOf = (url, options, init = {}) =>
    guarded({ maxBytes: 2 ** 20, ...options })(url, init)
      .then(({ body }) => buffer(body))
      .then(
        () => 'it worked',
        (error) => explainNetworkError(error, url),
      );

  test('a loopback server is refused under every spelling until it is allowed, and only for whoever it was allowed', async () => {
    const { port, host, url, received } = await serve((_, response) => response.end('hello'));
    for (const name of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
      for (const scheme of ['http', 'https']) {
        expect(await failureOf(`${scheme}://${name}:${port}`, { allow: [] })).toMatchObject({
          code: 'egress_refused',
          unsent: true,
        });
      }
    }
    expect(received).toEqual([]);

    expect(await failureOf(url, { allow: [] })).toMatchObject({ host });
    expect(await failureOf(url, { allow: [host] })).toBe('it worked');
    expect(await failureOf(`http://localhost:${port}`, { allow: ['127.0.0.0/8'] })).toBe('it worked');
    // The socket that those left open is not lent to another organisation.
    expect(await failureOf(url, { allow: [] })).toMatchObject({ code: 'egress_refused' });
    expect(received).toHaveLength(2);
  });

  test('every redirect is checked, and no key follows one to another origin', async () => {
    const second = await serve((_, response) => response.end());
    const first = await serve((request, response) => {
      const places = { '/away': second.url, '/loop': '/loop', '/file': 'file:///nothing' };
      response.writeHead(307, { location: places[request.url] ?? '/away' }).end();
    });
    const init = { method: 'POST', body: '{}', headers: { authorization: 'Bearer secret', 'x-api-key': 'secret' } };

    expect(await failureOf(first.url, { allow: [first.host] }, init)).toMatchObject({
      code: 'egress_refused',
      host: second.host,
    });
    expect(second.received).toEqual([]);
    expect(first.received[1].headers['x-api-key']).toBe('secret');

    expect(await failureOf(first.url, { allow: [first.host, second.host] }, init)).toBe('it worked');
    expect(second.received).toHaveLength(1);
    expect(JSON.stringify(second.received)).not.toContain('secret');
    expect(await failureOf(`${first.url}/loop`, { allow: [first.host] })).toMatchObject({ code: 'too_many_redirects' });
    expect(await failureOf(`${first.url}/file`, { allow: [first.host] })).toMatchObject({ code: 'invalid_url' });
  });

  test('a reply is capped, on the wire and as it expands', async () => {
    const { url, host } = await serve((request, response) => {
      const body = Buffer.alloc(request.url === '/small' ? 4000 : 100_000);
      if (request.url === '/plain') response.end(body);
      else response.setHeader('content-encoding', 'gzip').end(gzipSync(body));
    });
    const options = { allow: [host], maxBytes: 5000 };
    expect(await failureOf(`${url}/small`, options)).toBe('it worked');
    expect(await failureOf(`${url}/plain`, options)).toMatchObject({ code: 'too_large' });
    expect(await failureOf(`${url}/bomb`, options)).toMatchObject({ code: 'too_large' });
  });

  test('failures are named, and count as unsent only when no connection was made', async () => {
    const { url, host, server } = await serve((request) => request.url === '/cut' && request.socket.destroy());
    const options = { allow: [host] };
    expect(await failureOf(`${url}/cut`, options)).toMatchObject({ code: 'connection_lost', unsent: false });
    expect(await failureOf(url, options, { signal: AbortSignal.timeout(30) })).toMatchObject({
      code: 'timeout',
      unsent: false,
    });
    expect(await failureOf(`https://${host}`, options)).toMatchObject({ code: 'tls', unsent: true });
    server.close();
    expect(await failureOf(url, { allow: ['127.0.0.1'] })).toMatchObject({ code: 'connection_refused', unsent: true });
    const unknownName = new TypeError('fetch failed', { cause: { code: 'ENOTFOUND', syscall: 'getaddrinfo' } });
    expect(explainNetworkError(unknownName, 'https://typo.example')).toMatchObject({ code: 'dns', unsent: true });
  });

  test('a port of another protocol is refused before its address is looked at', async () => {
    for (const port of [22, 25, 6667, 10080])
      expect(await failureOf(`https://127.0.0.1:${port}`, { allow: [] })).toMatchObject({
        code: 'invalid_url',
        unsent: true,
      });
  });

  test('a reply is read whatever its headers hold, and a redirect whose body never ends is followed', async () => {
    const { url, host } = await serve((request, response) => {
      if (request.url === '/moved') response.writeHead(307, { location: '/' }).write('See');
      else
        request.socket.end(
          'HTTP/1.1 200 OK\r\nx-place: Zürich 東京\r\nx-a: 1\r\nx-a: 2\r\nconstructor: 1\r\nconnection: close\r\n\r\nhello',
        );
    });
    expect(await failureOf(`${url}/moved`, { allow: [host] })).toBe('it worked');
  });

  test('a reply that breaks off is a lost connection, and does no harm if nobody reads it', async () => {
    const { url, host } = await serve((request, response) => response.write('Half', () => request.socket.destroy()));
    expect((await guarded({ allow: [host], maxBytes: 100 })(url, {})).status).toBe(200);
    expect(await failureOf(url, { allow: [host] })).toMatchObject({ code: 'connection_lost', unsent: false });
  });

  test('a compressed reply is read as it comes', async () => {
    const { url, host } = await serve((_, response) => {
      const zip = createGzip();
      zip.pipe(response.setHeader('content-encoding', 'gzip'));
      zip.write('First', () => zip.flush());
    });
    const { body } = await guarded({ allow: [host], maxBytes: 100 })(url, {});
    const chunks = body[Symbol.asyncIterator]();
    expect(Buffer.from((await chunks.next()).value).toString()).toBe('First');
    await chunks.return();
  });

  test('a signal ends a request whose connection is still opening', async () => {
    const stop = new AbortController();
    const silent = createServer((socket) => socket.once('data', () => stop.abort(new Error('Stopped.'))).unref());
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void silent.close());
    const send = guarded({ allow: ['127.0.0.1'], maxBytes: 100 });
    const url = `https://127.0.0.1:${silent.address().port}`;
    await expect(send(url, { signal: stop.signal })).rejects.toThrow('Stopped.');
    await expect(send(url, { signal: stop.signal })).rejects.toThrow('Stopped.');
  });
});
