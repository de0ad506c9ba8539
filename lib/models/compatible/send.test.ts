import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { guardedStream } from '@/lib/platform/egress/stream';
import { streamAnswer } from '../stream-answer';
import { sendCompatible } from './send';

const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const deltas = (...all) => `${all.map((delta) => event({ choices: [{ delta }] })).join('')}data: [DONE]\n\n`;
const hello = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];

/** The answer that a server's raw reply comes to, when it arrives a few bytes at a time. */
async function answerTo(reply, { status = 200, prompt = hello } = {}) {
  const sent = [];
  const server = createServer(async (request, response) => {
    sent.push(await json(request));
    response.writeHead(status);
    const bytes = Buffer.from(reply);
    for (let at = 0; at < bytes.length; at += 7) await tick(response.write(bytes.subarray(at, at + 7)));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = { provider: 'openai-compatible', baseUrl: `http://127.0.0.1:${server.address().port}`, model: 'm' };
  const answer = await streamAnswer(
    {
      endpoint,
      secrets: {},
      send: sendCompatible(endpoint, {}, guardedStream({ allow: ['127.0.0.1'], maxBytes: 2 ** 28 })),
    },
    { prompt, tools: [] },
    { signal: new AbortController().signal, onDelta() {}, retries: 0, silenceMs: 30_000, longestAnswer: 200 },
  );
  return { ...answer, sent };
}

test('text and reasoning arrive whole, in each server’s dialect', async () => {
  const usage = { prompt_tokens: 50, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 40 } };
  const stream = deltas(
    { role: 'assistant', content: null, reasoning_content: 'One, ', tool_calls: null },
    { reasoning: 'two, ' },
    { content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'three.' }] }] },
    { content: '日本語🙂🙂', refusal: false },
    { content: [{ type: 'text', text: '!' }] },
  );
  const reply = `\ufeff: waiting\n\n${event({ choices: [], usage })}${stream}`.replaceAll('\n', '\r\n').trimEnd();
  expect(await answerTo(reply)).toEqual({
    parts: [
      { type: 'reasoning', text: 'One, two, three.', providerMetadata: { compatible: { field: 'reasoning_content' } } },
      { type: 'text', text: '日本語🙂🙂!' },
    ],
    failure: null,
    tokens: { inputTokens: 50, cacheReadTokens: 40, cacheWriteTokens: 0, outputTokens: 5 },
    sent: [
      {
        model: 'm',
        messages: [{ role: 'user', content: 'Hello' }],
        stream: true,
        stream_options: { include_usage: true },
      },
    ],
  });
});

test.each([
  ['\n<think>Is 1 < 2? Yes.</think>It is.', { reasoning: 'Is 1 < 2? Yes.', text: 'It is.' }],
  ['<think></think>Use <think> tags.', { text: 'Use <think> tags.' }],
  ['<think>Cut off at </thi', { reasoning: 'Cut off at </thi' }],
  [' <thing>Not a thought</think>', { text: ' <thing>Not a thought</think>' }],
  ['<', { text: '<' }],
])('reasoning that opens the answer in tags is told from it, wherever the chunks split %j', async (written, parts) => {
  for (const size of [1, 3, 100]) {
    const chunks = written.match(new RegExp(`.{1,${size}}`, 'gs')).map((content) => ({ content }));
    expect((await answerTo(deltas(...chunks))).parts).toEqual(
      Object.entries(parts).map(([type, text]) => ({ type, text })),
    );
  }
});

const piece = (index, id, name, input) => ({ tool_calls: [{ index, id, function: { name, arguments: input } }] });
const [one, two] = ['{"a":{"b":1}}', '{"a":2}'];

test.each([
  ['interleaved', piece(0, 'x', 'f', '{"a":'), piece(1, 'y', 'f', two), piece(0, null, null, '{"b":1}}')],
  ['all at index 0', piece(0, 'x', 'f', one), piece(0, 'y', 'f', ''), piece(0, '', '', two)],
  ['with no index', piece(null, 'x', 'f', one), piece(null, 'y', 'f', '{"a"'), piece(null, null, null, ':2}')],
  ['with no index and no id', piece(null, null, 'f', one), piece(null, null, 'f', two)],
  ['named in every piece', piece(0, 'x', 'f', '{"a":'), piece(0, 'z', 'f', '{"b":1}}'), piece(1, 'y', 'f', two)],
  ['named late', piece(0, 'x', null, one), piece(0, null, 'f', null), piece(1, 'y', 'f', two)],
  ['with objects for arguments', piece(0, 'x', 'f', { a: { b: 1 } }), piece(1, 'y', 'f', { a: 2 })],
])('two calls, %s', async (_, ...pieces) => {
  expect((await answerTo(deltas(...pieces))).parts).toMatchObject([
    { name: 'f', input: one },
    { name: 'f', input: two },
  ]);
});

test('reasoning and a call’s signature go back in the fields that they came in', async () => {
  const extra_content = { google: { thought_signature: 'c2lnbmVk' } };
  const called = { id: 'x', type: 'function', function: { name: 'f', arguments: '{}' }, extra_content };
  const [thought, call] = (await answerTo(deltas({ reasoning: 'Hm.', tool_calls: [called] }))).parts;
  const content = [
    { type: 'reasoning', text: thought.text, providerOptions: thought.providerMetadata },
    { type: 'tool-call', toolCallId: 'x', toolName: 'f', input: {}, providerOptions: call.providerMetadata },
  ];
  const { sent } = await answerTo(deltas(), { prompt: [{ role: 'assistant', content }] });
  expect(sent[0].messages).toEqual([{ role: 'assistant', content: null, reasoning: 'Hm.', tool_calls: [called] }]);
});

test.each([
  ['a stream that ends early', 200, event({ choices: [{ delta: { content: 'Half' } }] }), /^model_interrupted/],
  ['an event that is not JSON', 200, 'data: {"choices\n\n', /^model_interrupted.*Try again\.$/],
  ['an event of another shape', 200, deltas({ tool_calls: 5 }), /^model_interrupted.*Try again\.$/],
  ['an error in the stream', 200, event({ error: { message: 'Out of memory' } }), /^model_interrupted.*Out of memory/],
  ['a late word on the window', 200, event({ error: 'Over the context length' }), /^model_context_exceeded/],
  ['endless arguments', 200, deltas(piece(0, 'x', 'f', 'a'.repeat(201))), /^model_output_limit/],
  ['JSON that is no stream', 200, '{"ok":true}', /^model_bad_answer/],
  ['a refusal as a string', 400, '{"error":"No tools here"}', /^model_refused.*No tools here/],
  ['a refusal at the top level', 400, '{"object":"error","message":"No tools here"}', /^model_refused.*No tools here/],
  ['a refusal in a list', 400, '[{"error":{"message":"No tools here"}}]', /^model_refused.*No tools here/],
  ['a proxy’s error page', 502, '<h1>Bad Gateway</h1>', /^model_unavailable[^<]*$/],
])('%s is explained', async (_, status, reply, expected) => {
  const { failure } = await answerTo(reply, { status });
  expect(`${failure.code} ${failure.message}`).toMatch(expected);
});
