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
  for (let chunk = 0; chunk < CHUNKS; chunk++) {
    response.write(event({ content: 'word ' }));
    await sleep(CHUNK_MS);
  }
  response.end(ending('stop'));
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
  return kind === 'mcp' ? answerAsServer(body, response, Number(toolCount)) : answerAsModel(body, response);
});
server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, () => process.send(server.address().port));
process.on('disconnect', () => process.exit(0));
