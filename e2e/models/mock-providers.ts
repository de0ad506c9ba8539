import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

/** aimock, which speaks each provider's wire format, behind a relay that keeps the requests as they were sent. */
export async function startMockProviders() {
  const mock = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' });
  await mock.start();
  const sent = [];
  const relay = createServer(async (request, response) => {
    const body = await buffer(request);
    const { method, url, headers } = request;
    sent.push({ url, headers, text: body.toString(), body: JSON.parse(body.toString()) });
    forward(mock.url + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ).end(body);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${relay.address().port}`;

  const apiKey = 'a-test-key';
  const models = {
    openai: { baseUrl: `${origin}/v1`, model: 'gpt-5', apiKey },
    azure: { baseUrl: origin, model: 'our-deployment', apiKey },
    anthropic: { baseUrl: origin, model: 'claude-sonnet-4-6', apiKey },
    gemini: { baseUrl: origin, model: 'gemini-2.5-pro', apiKey },
    bedrock: {
      baseUrl: origin,
      model: 'us.anthropic.claude-sonnet-4-6',
      region: 'us-east-1',
      accessKeyId: 'TESTKEYID',
      secretAccessKey: apiKey,
    },
    'openai-compatible': { baseUrl: `${origin}/v1`, model: 'local', apiKey },
  };

  return {
    sent,
    /** The body of `POST models` for a provider, under the provider's name. */
    model: (provider, more = {}) => ({ name: provider, provider, ...models[provider], ...more }),
    /** `reply` gets the last message, in the OpenAI chat form whatever the wire format was. */
    answer(reply) {
      mock.clearFixtures().on({ predicate: () => true }, (request) => {
        const { call, ...fields } = reply(request.messages.at(-1), request);
        if (!call) return fields;
        // Gemini ends an answer that calls a tool with STOP.
        const finishReason = request.model.startsWith('gemini') ? 'stop' : undefined;
        return { ...fields, finishReason, toolCalls: [{ name: call[0], arguments: JSON.stringify(call[1]) }] };
      });
    },
    async close() {
      relay.close();
      relay.closeAllConnections();
      await mock.stop();
    },
  };
}
