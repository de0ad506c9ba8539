// A model and an MCP server that do as little as the protocols allow, so that the floor is as low as it can be.
// They run in a process of their own. The last word of the person's message says how the model answers.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHUNK_MS, CHUNKS, toolsOf } from './workload';

const event = (delta, finish = null, more = {}) =>
  `data: ${JSON.stringify({ id: 'bench', model: 'bench', choices: [{ index: 0, delta, finish_reason: finish }], ...more })}\n\n`;

const ending = (reason) =>
  `${event({}, reason, { usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 } })}data: [DONE]\n\n`;

let calls = 0;

async function answerAsModel({ messages }, response) {
  const { role, content } = messages.at(-1);
  const wish = role === 'user' ? (content[0].text ?? content).split(' ').at(-1) : 'hello';
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (wish === 'read' || wish === 'write') {
    const call = { name: `desk__${wish}`, arguments: '{"query":"printer"}' };
    const delta = { tool_calls: [{ index: 0, id: `call_${calls++}`, type: 'function', function: call }] };
    return response.end(event(delta) + ending('tool_calls'));
  }
  if (wish !== 'stream')
    return response.end(event({ content: 'The printer is on the second floor.' }) + ending('stop'));
  await trickle(response, event({ content: 'word ' }));
  response.end(ending('stop'));
}

async function streamAsAnthropic(response) {
  const named = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(named('message_start', { message: { id: 'bench', usage: { input_tokens: 100 } } }));
  response.write(named('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }));
  await trickle(response, named('content_block_delta', { index: 0, delta: { type: 'text_delta', text: 'word ' } }));
  response.write(named('content_block_stop', { index: 0 }));
  response.write(named('message_delta', { delta: { stop_reason: 'end_turn' }, usage: { output_tokens: CHUNKS } }));
  response.end(named('message_stop'));
}

async function trickle(response, chunk) {
  for (let sent = 0; sent < CHUNKS; sent++) {
    response.write(chunk);
    await sleep(CHUNK_MS);
  }
}

function answerAsServer({ id, method }, response, toolCount) {
  const cached = { ttlMs: 3_600_000, cacheScope: 'public' };
  const result = {
    'server/discover': () => ({ ...cached, supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
    'tools/list': () => ({ ...cached, tools: toolsOf(toolCount) }),
    'tools/call': () => ({ content: [{ type: 'text', text: 'Ticket 7: the printer is out of toner.' }] }),
  }[method]?.();
  const reply = result
    ? { result: { resultType: 'complete', ...result } }
    : { error: { code: -32601, message: 'Method not found' } };
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}

const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const [, kind, toolCount] = request.url.split('/');
  const body = await json(request);
  if (request.url === '/v1/messages') return streamAsAnthropic(response);
  return kind === 'mcp' ? answerAsServer(body, response, Number(toolCount)) : answerAsModel(body, response);
});
server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, () => process.send(server.address().port));
process.on('disconnect', () => process.exit(0));
