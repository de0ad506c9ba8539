import { expect, test } from 'vitest';
import { withLimits } from '@/e2e/support/limits';
import { eventStream } from './event-stream';

test('a reader that falls behind is cut off after whole events, and its source is stopped', async () => {
  withLimits({ backlogBytes: 1000 });
  let sink: Parameters<Parameters<typeof eventStream>[0]>[0];
  let stopped = false;
  const response = await eventStream(async (given) => {
    sink = given;
    return () => (stopped = true);
  });
  const delta = 'x'.repeat(400);
  for (let sent = 0; sent < 10; sent++) await sink.send('text', { delta });

  expect(stopped).toBe(true);
  expect(await response.text()).toBe(`event: text\ndata: {"delta":"${delta}"}\n\n`.repeat(3));
});
