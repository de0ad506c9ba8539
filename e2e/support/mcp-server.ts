import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { McpServerOptions, TestTool } from './mcp-server/definition';
import { legacyEndpoint } from './mcp-server/legacy';
import { modernEndpoint } from './mcp-server/modern';

type Received = {
  method: string;
  /** The tool's or prompt's name, or the resource's URI. */
  name?: string;
  arguments?: Record<string, unknown>;
  headers: Record<string, string>;
  id?: string | number;
  params?: Record<string, unknown>;
};

type TestMcpServer = {
  url: string;
  /** Every request and notification that arrived, in order. */
  received: Received[];
  /** The `tools/call` requests among them. */
  calls(name?: string): Received[];
  /** Replaces the tools and tells whoever is listening, unless `notify` is false. */
  setTools(tools: Record<string, TestTool>, options?: { notify?: boolean }): void;
  /** Drops every connection and session and listens again on the same port, also after `close`. */
  restart(changes?: Partial<McpServerOptions>): Promise<void>;
  close(): Promise<void>;
};

/** A real MCP server on loopback: the v2 SDK serves the modern era and the v1 SDK, with sessions, the legacy one. */
export async function startMcpServer(initial: McpServerOptions): Promise<TestMcpServer> {
  const options = { ...initial };
  const { host = '127.0.0.1' } = options;
  const received: Received[] = [];
  const newEndpoint = () => (options.era === 'modern' ? modernEndpoint(options) : legacyEndpoint(options));
  let endpoint = newEndpoint();

  async function handle(request: Request): Promise<Response> {
    const message = await request
      .clone()
      .json()
      .catch(() => null);
    let entry: Received | undefined;
    if (message?.method) {
      const { method, id, params } = message;
      const headers = Object.fromEntries(request.headers);
      entry = { method, id, params, name: params?.name ?? params?.uri, arguments: params?.arguments, headers };
      received.push(entry);
    }
    return (await options.intercept?.(request, entry?.method)) ?? endpoint.fetch(request);
  }

  async function listen(port: number): Promise<Server> {
    const server = createServer(getRequestListener(handle, { overrideGlobalObjects: false }));
    await new Promise<void>((resolve, reject) => server.once('error', reject).listen(port, host, resolve));
    return server;
  }

  let http = await listen(0);
  const { port } = http.address() as AddressInfo;

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => http.close(resolve));
    http.closeAllConnections();
    await Promise.all([closed, endpoint.close()]);
  }

  return {
    url: `http://${host}:${port}/mcp`,
    received,
    calls: (name) => received.filter((entry) => entry.method === 'tools/call' && (!name || entry.name === name)),
    setTools(tools, { notify = true } = {}) {
      options.tools = tools;
      if (notify) endpoint.toolsChanged();
    },
    async restart(changes) {
      await close();
      Object.assign(options, changes);
      endpoint = newEndpoint();
      http = await listen(port);
    },
    close,
  };
}
