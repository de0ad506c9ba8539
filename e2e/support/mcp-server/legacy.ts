import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Endpoint, Headers, Json, McpServerOptions } from './definition';
import { capabilitiesOf, handlersOf } from './handlers';

type Session = { server: Server; transport: WebStandardStreamableHTTPServerTransport };

export function legacyEndpoint(options: McpServerOptions): Endpoint {
  const sessions = new Map<string, Session>();

  async function newSession(): Promise<Session> {
    const server = newServer(options);
    const transport: Session['transport'] = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { server, transport }),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    return { server, transport };
  }

  return {
    async fetch(request) {
      const id = request.headers.get('mcp-session-id');
      const session = id ? sessions.get(id) : await newSession();
      if (session) return session.transport.handleRequest(request);
      const error = { code: -32001, message: 'Session not found' };
      return Response.json({ jsonrpc: '2.0', id: null, error }, { status: 404 });
    },
    toolsChanged() {
      for (const { server } of sessions.values()) void server.sendToolListChanged();
    },
    async close() {
      await Promise.all([...sessions.values()].map(({ server }) => server.close()));
    },
  };
}

function newServer(options: McpServerOptions): Server {
  const server = new Server(
    { name: options.name ?? 'test-server', version: '1.0.0' },
    { capabilities: capabilitiesOf(options), instructions: options.instructions },
  );
  server.fallbackRequestHandler = async ({ method, params }, extra) => {
    const handle = handlersOf(options)[method];
    if (!handle) throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    // The SDK leaves a listener on the signal of each request that it sends, so each gets a signal of its own.
    const ask = (request: Json) =>
      extra.sendRequest(request, ResultSchema, { signal: AbortSignal.any([extra.signal]) });
    return handle(params, {
      signal: extra.signal,
      headers: (extra.requestInfo?.headers ?? {}) as Headers,
      async progress(progress, total, message) {
        const progressToken = extra._meta?.progressToken;
        if (progressToken === undefined) return;
        await extra.sendNotification({
          method: 'notifications/progress',
          params: { progressToken, progress, total, message },
        });
      },
      elicit: (question) =>
        ask({
          method: 'elicitation/create',
          params: question.mode === 'url' ? { elicitationId: randomUUID(), ...question } : question,
        }),
      sample: (question) => ask({ method: 'sampling/createMessage', params: question }),
      roots: () => ask({ method: 'roots/list' }),
    });
  };
  return server;
}
