import { setImmediate } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { connect } from '@/lib/client/connect';
import { guardedFetch } from '@/lib/platform/egress/fetch';
import { startMcpServer } from './mcp-server';

/** A test server that lasts for the present test. */
export async function mcpServer(options: Parameters<typeof startMcpServer>[0]) {
  const server = await startMcpServer(options);
  onTestFinished(() => server.close());
  const restart = async (changes?) => {
    await server.restart(changes);
    // In one process a restart takes no time. The client's event loop must get to see its sockets close.
    for (let turn = 0; turn < 3; turn++) await setImmediate();
  };
  return { ...server, restart };
}

/** Gatehouse's client on its own, for the present test. `call` sends a tool call that may not be repeated. */
export async function clientOf({ url }, options = {}) {
  const connection = await connect({
    url,
    fetch: guardedFetch({ allow: ['127.0.0.1'] }),
    declare: { elicitation: true, sampling: false, roots: false },
    ...options,
  });
  onTestFinished(() => connection.close());
  const send = (request, extra = {}) =>
    connection.send(request, { signal: new AbortController().signal, repeatable: false, ...extra });
  const call = (name, { args = {}, definition = { name, inputSchema: { type: 'object' } }, ...extra } = {}) =>
    send({ kind: 'tool', name, arguments: args, definition }, extra);
  return { connection, send, call };
}

export const said = (text) => ({ kind: 'result', result: { content: [{ type: 'text', text }] } });

/** For `intercept`: answers a request in the server's place, with `result` or `error`. */
export async function answerWith(request, answer, status = 200) {
  return Response.json({ jsonrpc: '2.0', id: (await request.clone().json()).id, ...answer }, { status });
}
