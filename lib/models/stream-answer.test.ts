import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '@/e2e/support/model-server';
import { guardedStream } from '@/lib/platform/egress/stream';
import { openModel } from './open-model';
import { streamAnswer } from './stream-answer';

async function ask(answer, options = {}) {
  const server = await startModel((request) => answer(server.requests.length, request));
  onTestFinished(server.close);
  const endpoint = { provider: 'openai-compatible', baseUrl: server.baseUrl, model: 'm', region: null };
  const model = {
    endpoint,
    secrets: {},
    send: await openModel(endpoint, {}, fetch, guardedStream({ allow: ['127.0.0.1'], maxBytes: 2 ** 28 })),
  };
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  const defaults = {
    signal: new AbortController().signal,
    onDelta() {},
    retries: 3,
    silenceMs: 30_000,
    longestAnswer: 1000,
  };
  return { ...(await streamAnswer(model, { prompt }, { ...defaults, ...options })), requests: server.requests };
}

test('a rate limit and an outage are retried', async () => {
  const answer = await ask((count) => [{ status: 429 }, { status: 503 }, { text: 'Here' }][count - 1]);
  expect(answer).toMatchObject({
    parts: [{ text: 'Here' }],
    failure: null,
    tokens: { inputTokens: 100, outputTokens: 20 },
  });
});

test.each([
  ['an outage that lasts', { status: 500 }, 'model_unavailable', 4],
  ['a bad request', { status: 400 }, 'model_refused', 1],
  ['a wait of two minutes', { status: 429, headers: { 'retry-after': '120' } }, 'model_rate_limited', 1],
  ['the output limit', { text: 'So far', finishReason: 'length' }, 'model_output_limit', 1],
  ['an endless answer', { chunks: Array(50).fill('a'.repeat(100)) }, 'model_output_limit', 1],
])('%s is explained', async (_, reply, code, requests) => {
  const answer = await ask(() => reply);
  expect([answer.failure.code, answer.requests.length]).toEqual([code, requests]);
});

test('an answer that breaks off keeps its text, and is not asked for again', async () => {
  const shown = new AbortController();
  async function* chunks() {
    yield 'The first half';
    await once(shown.signal, 'abort');
    throw new Error('cut');
  }
  const answer = await ask(() => ({ chunks: chunks() }), { onDelta: () => shown.abort() });
  expect(answer).toMatchObject({ parts: [{ text: 'The first half' }], failure: { code: 'model_interrupted' } });
  expect(answer.requests).toHaveLength(1);
});

async function* thenSilence(signal) {
  yield 'Let me see';
  await once(signal, 'abort');
}

test('a silent model is hung up on', async () => {
  const answer = await ask((_, { signal }) => ({ chunks: thenSilence(signal) }), { silenceMs: 300 });
  expect(answer.failure.code).toBe('model_silent');
});

test('stopping hangs up, and what was used is estimated', async () => {
  const stop = new AbortController();
  const answer = await ask((_, { signal }) => ({ chunks: thenSilence(signal) }), {
    signal: stop.signal,
    onDelta: () => stop.abort(),
  });
  expect(answer).toMatchObject({
    parts: [{ text: 'Let me see' }],
    failure: { code: 'stopped' },
    tokens: { outputTokens: 3 },
  });
  await expect.poll(() => answer.requests[0].signal.aborted).toBe(true);
});
