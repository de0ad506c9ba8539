import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A plain HTTP server on loopback that lasts for the present test. */
export async function serve(handle: RequestListener, server = createServer()) {
  const received: { method: string; url: string; headers: Record<string, unknown> }[] = [];
  server.on('request', (request, response) => {
    received.push({ method: request.method, url: request.url, headers: request.headers });
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { server, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, received };
}
