import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { clientOf } from '@/e2e/support/client';
import { startEverything } from '@/e2e/support/everything';

test('the reference server works: structured output, questions, and a tool that runs only as a legacy task', async () => {
  const server = await startEverything();
  onTestFinished(() => server.close());
  const { connection, call, send } = await clientOf(server, {
    declare: { elicitation: true, sampling: true, roots: true },
  });
  const { tools, setAside } = await connection.listTools();
  expect(setAside).toEqual([]);
  const use = (name, args, onQuestion?) =>
    call(name, { args, onQuestion, definition: tools.find((tool) => tool.name === name) });
  const textOf = (outcome) => JSON.stringify(outcome.result?.content ?? outcome);

  const weather = await use('get-structured-content', { location: 'Chicago' });
  expect(weather.result.structuredContent).toHaveProperty('temperature');
  const answer = async () => ({ action: 'accept', content: { name: 'Ada' } });
  expect(textOf(await use('trigger-elicitation-request', {}, answer))).toContain('Ada');
  expect(textOf(await use('get-roots-list', {}, async () => ({ roots: [{ uri: 'file:///team' }] })))).toContain(
    'file:///team',
  );

  let outcome = await use('simulate-research-query', { topic: 'gates' });
  expect(outcome.kind).toBe('task');
  while (outcome.kind === 'task')
    outcome = await sleep(outcome.pollMs).then(() => send({ kind: 'task-get', taskId: outcome.taskId }));
  expect(textOf(outcome)).toContain('Research Report: gates');
});
