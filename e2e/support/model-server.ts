import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type WireMessage = {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string | null | { type: string; text?: string; image_url?: { url: string } }[];
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
};

type WireTool = { name: string; description: string; parameters: Record<string, unknown> };

type ModelRequest = {
  model: string;
  headers: IncomingHttpHeaders;
  messages: WireMessage[];
  tools: WireTool[];
  /** The text of the system message. */
  system: string;
  lastUserText: string;
  /** The text of each tool result since the last user message, in order. */
  results: string[];
  /** Aborted when the host hangs up before the answer is complete. */
  signal: AbortSignal;
};

type ModelReply = {
  reasoning?: string;
  text?: string;
  /** Streamed as they come. Throwing from it cuts the connection. */
  chunks?: AsyncIterable<string> | Iterable<string>;
  /** Arguments given as a string are sent as they are, so they can be malformed. */
  calls?: { name: string; arguments?: unknown; id?: string }[];
  /** Answers with this HTTP error, whose message is `text`. `Retry-After` is 0 unless `headers` sets it. */
  status?: number;
  headers?: Record<string, string>;
  usage?: { input: number; output: number };
  finishReason?: string;
};

type ModelServer = { baseUrl: string; requests: ModelRequest[]; close(): Promise<void> };

type WireRequest = { model: string; messages: WireMessage[]; tools?: { function: WireTool }[] };

function textOf(message: WireMessage | undefined): string {
  const content = message?.content ?? '';
  return typeof content === 'string' ? content : content.flatMap((part) => part.text ?? []).join('\n');
}

/** A model on loopback that speaks the OpenAI chat wire format and answers as the test says. */
export async function startModel(
  answer: (request: ModelRequest) => ModelReply | Promise<ModelReply>,
): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST' || incoming.url !== '/v1/chat/completions') {
      return refuse(response, { status: 404, text: 'No such route.' });
    }
    const hungUp = new AbortController();
    response.on('close', () => response.writableEnded || hungUp.abort());
    try {
      const request = describe((await json(incoming)) as WireRequest, incoming.headers, hungUp.signal);
      requests.push(request);
      const reply = await answer(request);
      await (reply.status ? refuse(response, reply) : stream(response, reply));
    } catch (error) {
      if (response.headersSent) response.socket?.end();
      else refuse(response, { status: 400, text: `The test's model threw: ${error}` });
    }
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function describe(body: WireRequest, headers: IncomingHttpHeaders, signal: AbortSignal): ModelRequest {
  const { model, messages } = body;
  const lastUser = messages.findLastIndex((message) => message.role === 'user');
  return {
    model,
    headers,
    messages,
    signal,
    tools: (body.tools ?? []).map((tool) => tool.function),
    system: textOf(messages.find((message) => message.role === 'system')),
    lastUserText: textOf(messages[lastUser]),
    results: messages
      .slice(lastUser + 1)
      .filter((message) => message.role === 'tool')
      .map(textOf),
  };
}

function refuse(response: ServerResponse, { status = 500, text, headers }: ModelReply): void {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0', ...headers });
  response.end(JSON.stringify({ error: { message: text ?? `Error ${status}` } }));
}

async function stream(response: ServerResponse, reply: ModelReply): Promise<void> {
  const send = (event: object) => response.write(`data: ${JSON.stringify(event)}\n\n`);
  const delta = (fields: object) => send({ choices: [{ index: 0, delta: fields }] });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();

  if (reply.reasoning) delta({ reasoning_content: reply.reasoning });
  if (reply.text) delta({ content: reply.text });
  for await (const content of reply.chunks ?? []) {
    if (response.destroyed) return;
    delta({ content });
  }
  reply.calls?.forEach(({ name, arguments: input = {}, id = `call_${randomUUID().slice(0, 8)}` }, index) => {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    delta({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: text } }] });
  });

  const { input, output } = reply.usage ?? { input: 100, output: 20 };
  send({
    choices: [
      { index: 0, delta: {}, finish_reason: reply.finishReason ?? (reply.calls?.length ? 'tool_calls' : 'stop') },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  });
  response.end('data: [DONE]\n\n');
}
