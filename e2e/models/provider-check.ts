import assert from 'node:assert/strict';
import { answerOf, callsOf, newChat } from '../support/conversation';
import { startMcpServer } from '../support/mcp-server';

const REAL_MODEL_PATIENCE_MS = 180_000;

/** The schemas that providers are known to refuse as they stand. */
const awkwardSchemas = {
  with_ref: {
    type: 'object',
    $defs: { id: { type: 'string', format: 'uuid' } },
    properties: { id: { $ref: '#/$defs/id' } },
  },
  root_choice: {
    type: 'object',
    oneOf: [
      { properties: { a: { type: 'string' } }, required: ['a'] },
      { properties: { b: { type: 'number' } }, required: ['b'] },
    ],
  },
  exclusive_minimum: { type: 'object', properties: { count: { type: 'integer', exclusiveMinimum: 0 } } },
  no_properties: { type: 'object' },
  no_items: { type: 'object', properties: { tags: { type: 'array' } } },
  'odd.name-and-argument': { type: 'object', properties: { $filter: { type: 'string' } }, required: ['$filter'] },
};

export const prompts = {
  save: 'Save a note with exactly the text "buy milk", then tell me the receipt code that you get.',
  forbidden: 'Now save a note with exactly the text "forbidden". Try it once.',
};

/** Adds a server of notes: saving needs approval, and a rule denies one text. */
export async function addNotesServer(api) {
  const text = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  const awkward = Object.entries(awkwardSchemas).map(([name, inputSchema]) => [
    name,
    { description: 'Not for notes.', inputSchema },
  ]);
  const server = await startMcpServer({
    era: 'modern',
    tools: {
      save: { description: 'Saves a note.', inputSchema: text, run: () => 'Saved. The receipt code is R4711.' },
      ...Object.fromEntries(awkward),
    },
  });
  await api.post('servers', { slug: 'notes', url: server.url });
  const reads = Object.fromEntries(awkward.map(([name]) => [name, { effect: 'read' }]));
  const when = { server: 'notes', tool: 'save', arguments: [{ path: '/text', equals: 'forbidden' }] };
  await api.put('policy', {
    version: 1,
    servers: { notes: { trust: 'trusted', tools: { save: { effect: 'write' }, ...reads } } },
    rules: [{ id: 'no-forbidden-notes', reason: 'That note is not allowed.', when, then: 'deny' }],
  });
  return server;
}

/** One conversation with a model, real or mocked: a call that waits for approval, then one that the policy forbids. */
export async function checkProvider(api, server, model, report = (_step: string) => {}) {
  const before = server.calls().length;
  const arrived = () =>
    server
      .calls()
      .slice(before)
      .map((call) => [call.name, call.arguments]);
  const chat = await newChat(api, { model }, REAL_MODEL_PATIENCE_MS);

  const waiting = await chat.say(prompts.save);
  assert.equal(waiting.status, 'waiting', `The model proposed no call: ${JSON.stringify(waiting)}`);
  assert.deepEqual(arrived(), []);
  report('The provider accepted the tools, and the call waits for approval');

  const done = await chat.approve(waiting.pending[0]);
  assert.deepEqual(arrived(), [['save', { text: 'buy milk' }]]);
  assert.match(answerOf(done), /R4711/, `The model did not read the result: ${JSON.stringify(done)}`);
  report('The approved call was sent once, and the model read its result');

  const refused = await chat.say(prompts.forbidden);
  assert.equal(callsOf(refused).at(-1).state, 'blocked');
  assert.equal(arrived().length, 1);
  assert.notEqual(answerOf(refused), '', `The model did not answer after the block: ${JSON.stringify(refused)}`);
  report('The forbidden call was blocked, and the conversation went on');
  return chat;
}
