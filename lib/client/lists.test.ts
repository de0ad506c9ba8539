import { describe, expect, test } from 'vitest';
import { answerWith, clientOf, mcpServer } from '@/e2e/support/client';
import { withLimits } from '@/e2e/support/limits';

const listing = (answer) => async (request, method) =>
  method === 'tools/list' ? answerWith(request, { result: answer((await request.clone().json()).params) }) : undefined;
const tool = (name, inputSchema = {}) => ({ name, inputSchema: { type: 'object', ...inputSchema } });
const listsAsked = (server) => server.received.filter(({ method }) => method === 'tools/list').length;

describe.each(['modern', 'legacy'])('%s', (era) => {
  test('44 tools in pages of 20 are all listed', async () => {
    const names = Array.from({ length: 44 }, (_, index) => `tool${index}`);
    const server = await mcpServer({ era, pageSize: 20, tools: Object.fromEntries(names.map((name) => [name, {}])) });
    const { connection } = await clientOf(server);
    expect((await connection.listTools()).tools.map(({ name }) => name)).toEqual(names);
    expect(listsAsked(server)).toBe(3);
    withLimits({ toolsPerServer: 30 });
    await expect(connection.listTools()).rejects.toThrow('limit of 30 tools');
  });

  test('a change is announced, and empties the cache', async () => {
    let name = 'old';
    const server = await mcpServer({ era, intercept: listing(() => ({ tools: [tool(name)], ttlMs: 600_000 })) });
    const changes = [];
    const { connection } = await clientOf(server, { onListChanged: (list) => changes.push(list) });
    await connection.listTools();
    name = 'new';
    expect(await connection.listTools()).toMatchObject({ tools: [{ name: 'old' }], ttlMs: 600_000, scope: 'private' });
    expect(listsAsked(server)).toBe(1);

    await expect.poll(() => server.setTools({}) ?? changes).toContain('tools');
    expect((await connection.listTools()).tools[0].name).toBe('new');
  });
});

test('a subscription that drops is opened again, and the gap counts as a change', async () => {
  const server = await mcpServer({ era: 'modern' });
  const changes = [];
  await clientOf(server, { onListChanged: (list) => changes.push(list) });
  await expect.poll(() => server.received.at(-1).method).toBe('subscriptions/listen');
  await server.restart();
  await expect.poll(() => changes).toEqual(['tools']);
});

test('an invalid tool is set aside with its reason, and the rest work', async () => {
  const nested = (depth) => (depth ? { properties: { a: nested(depth - 1) } } : {});
  const header = (type, name = 'Region') => ({ type, 'x-mcp-header': name });
  const tools = [
    { ...tool('good', { properties: { 'x-mcp-header': { type: 'string' } } }), description: null },
    null,
    { name: 'no-schema' },
    tool('remote-ref', { properties: { a: { $ref: 'https://schemas.example/a.json' } } }),
    tool('dialect', { $schema: 'https://schemas.example/mine' }),
    tool('deep', nested(40)),
    tool('big', { description: 'x'.repeat(600_000) }),
    tool('header-name', { properties: { a: header('string', 'a b') } }),
    tool('header-type', { properties: { a: header('number') } }),
    tool('header-place', { properties: { a: { items: header('string') } } }),
    tool('header-twice', { properties: { a: header('string'), b: header('string', 'REGION') } }),
    tool('__proto__'),
    tool('twin'),
    { ...tool('twin'), description: 'Another' },
  ];
  const server = await mcpServer({ era: 'modern', intercept: listing(() => ({ tools })) });
  const list = await (await clientOf(server)).connection.listTools();
  expect(list.tools.map(({ name }) => name)).toEqual(['good']);
  expect(Object.fromEntries(list.setAside.map(({ name, reason }) => [name, reason]))).toEqual({
    '(tool 2)': expect.stringContaining('name is missing'),
    'no-schema': expect.stringContaining('inputSchema'),
    'remote-ref': expect.stringContaining('never fetched'),
    dialect: expect.stringContaining('dialect'),
    deep: expect.stringContaining('limit of 64'),
    big: expect.stringContaining('limit of 512 KiB'),
    'header-name': expect.stringContaining('not a header name'),
    'header-type': expect.stringContaining('not a string'),
    'header-place': expect.stringContaining('plain property'),
    'header-twice': expect.stringContaining('same x-mcp-header'),
    ['__proto__']: expect.stringContaining('reserved'),
    twin: expect.stringContaining('two different tools'),
  });
});

test('pages that go round in a circle fail the listing', async () => {
  const intercept = listing(({ cursor }) => ({ tools: [], nextCursor: cursor === 'a' ? 'b' : 'a' }));
  const server = await mcpServer({ era: 'modern', intercept });
  await expect((await clientOf(server)).connection.listTools()).rejects.toMatchObject({ code: 'endless_list' });
  expect(listsAsked(server)).toBe(3);
});

test.each([
  ['starts again', { result: { tools: [tool('a')], nextCursor: 'second' } }],
  ['is refused', { error: { code: -32602, message: 'Invalid cursor' } }],
])('an empty cursor that %s means that there is no more', async (_, reply) => {
  const pages = listing(({ cursor }) => ({ tools: [tool(cursor ? 'b' : 'a')], nextCursor: cursor ? '' : 'second' }));
  const intercept = async (request, method) =>
    method === 'tools/list' && (await request.clone().json()).params.cursor === ''
      ? answerWith(request, reply)
      : pages(request, method);
  const { connection } = await clientOf(await mcpServer({ era: 'modern', intercept }));
  expect((await connection.listTools()).tools.map(({ name }) => name)).toEqual(['a', 'b']);
});

test('a null stands for an absent field or an empty list, inside a definition or a result too', async () => {
  const resource = { uri: 'a://b', text: 'Hello' };
  const results = {
    'tools/list': { tools: [{ ...tool('a', { required: null }), annotations: { title: null } }] },
    'prompts/list': { prompts: [{ name: 'p', arguments: [{ name: 'x', description: null }] }] },
    'resources/list': { resources: null },
    'tools/call': { content: [{ type: 'resource', resource: { ...resource, mimeType: null } }] },
  };
  const intercept = (request, method) => results[method] && answerWith(request, { result: results[method] });
  const { connection, call } = await clientOf(
    await mcpServer({ era: 'legacy', resources: {}, prompts: {}, intercept }),
  );
  expect((await connection.listTools()).tools).toEqual([{ ...tool('a'), annotations: {} }]);
  expect(await connection.listPrompts()).toEqual([{ name: 'p', arguments: [{ name: 'x' }] }]);
  expect(await connection.listResources()).toEqual([]);
  expect((await call('a')).result.content).toEqual([{ type: 'resource', resource }]);
  results['tools/call'] = { content: null };
  expect(await call('a')).toEqual({ kind: 'result', result: { content: [] } });
});
