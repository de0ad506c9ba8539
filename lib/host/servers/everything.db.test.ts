import { expect, onTestFinished, test } from 'vitest';
import { startEverything } from '@/e2e/support/everything';
import { openChat, scene } from '@/e2e/support/scene';

const server = 'everything';
const named = (tool, input = {}) => [`${server}__${tool.replaceAll('-', '_')}`, input];
const blockTypes = ({ result }) => result.blocks.map(({ type }) => type);

test('the reference server’s tools, resources, prompts and completions work from a chat', async () => {
  const everything = await startEverything();
  onTestFinished(everything.close);
  const { api, org, chat, model, publish } = await scene();
  const { tools } = await api.post('servers', { slug: server, url: everything.url });
  expect(tools.filter(({ status }) => status !== 'unlisted')).toEqual([]);
  const reads = Object.fromEntries(tools.map(({ name }) => [name, { effect: 'read' }]));
  await publish({ servers: { [server]: { trust: 'standard', tools: reads, resources: true, prompts: true } } });

  const used = await chat.call([
    named('get-tiny-image'),
    named('get-resource-links', { count: 1 }),
    named('get-resource-reference', { resourceType: 'Text', resourceId: 3 }),
    named('get-structured-content', { location: 'Chicago' }),
    named('trigger-long-running-operation', { duration: 0.1, steps: 2 }),
    named('gzip-file-as-resource', { name: 'a.gz', data: 'data:text/plain,hello', outputType: 'resource' }),
  ]);
  expect(used.states).toEqual(Array(6).fill('done'));
  expect(used.calls.map(blockTypes)).toEqual([
    ['text', 'image', 'text'],
    ['text', 'link'],
    ['text', 'text', 'text'],
    ['text'],
    ['text'],
    ['file'],
  ]);
  expect(used.calls[3].result.structured).toHaveProperty('temperature');

  // It answers -32042 first, and asks again over the open stream once the call is repeated.
  const url = 'https://pay.example/deposit';
  const refused = await chat.call([named('trigger-url-elicitation', { url, errorPath: true })]);
  expect(refused.pending).toMatchObject([{ kind: 'input', question: { mode: 'url' } }]);
  const retried = await chat.reply(refused.pending[0], 'accept');
  expect(retried.pending).toMatchObject([{ kind: 'input', question: { mode: 'url', url } }]);
  expect((await chat.reply(retried.pending[0], 'accept')).answer).toContain('User completed');

  const resources = (await api.get('my/resources')).items;
  const document = resources.find(({ uri }) => uri?.endsWith('features.md'));
  const template = resources.find(({ uriTemplate }) => uriTemplate?.includes('/blob/'));
  expect((await api.get('my/prompts')).items.map(({ name }) => name)).toContain('resource-prompt');
  const completed = await api.post('completions', {
    server,
    ref: { type: 'ref/prompt', name: 'completable-prompt' },
    argument: { name: 'name', value: 'A' },
    context: { arguments: { department: 'Engineering' } },
  });
  expect(completed.values).toEqual(['Alice']);

  const attached = await (await openChat(org.owner)).say({
    prompt: { server, name: 'resource-prompt', arguments: { resourceType: 'Text', resourceId: '5' } },
    resources: [document.uri, template.uriTemplate.replace('{resourceId}', '7')].map((uri) => ({ server, uri })),
  });
  expect(attached.states).toEqual(['done', 'done', 'done']);
  for (const text of ['Resource 5: This is a plaintext', '# Everything Server', 'Resource 7: This is a base64']) {
    expect(model.requests.at(-1).lastUserText).toContain(text);
  }
});
