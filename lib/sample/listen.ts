import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { directoryServer } from './directory';
import { helpdeskServer } from './helpdesk';
import { scriptedCompletion } from './scripted-model';
import { webServer } from './web';

type Handler = (request: Request) => Promise<Response>;

/** Serves the sample on loopback, under a path that only this process knows, and answers with that base URL. */
export async function listen(): Promise<string> {
  const base = `/${randomBytes(24).toString('hex')}`;
  const routes = new Map<string, Handler>([
    [`${base}/helpdesk/mcp`, createMcpHandler(helpdeskServer, { legacy: 'reject' }).fetch],
    [`${base}/directory/mcp`, serveDirectory],
    [`${base}/web/mcp`, createMcpHandler(webServer, { legacy: 'reject' }).fetch],
    [`${base}/model/v1/chat/completions`, scriptedCompletion],
  ]);
  const route: Handler = async (request) =>
    routes.get(new URL(request.url).pathname)?.(request) ?? new Response('Not found', { status: 404 });

  const server = createServer(getRequestListener(route, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
}

async function serveDirectory(request: Request): Promise<Response> {
  if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await directoryServer().connect(transport);
  return transport.handleRequest(request);
}
