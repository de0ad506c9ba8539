import { limits } from '@/lib/platform/limits';

/** Well inside the 60 silent seconds after which a proxy usually hangs up. */
const KEEP_ALIVE_MS = 15_000;

export type EventSink = { send: (name: string, data: unknown) => void; end: () => void };

/**
 * A server-sent event stream. `open` starts the events and returns the function that stops them. A reader that falls
 * too far behind is cut off, and gets a new snapshot when it connects again.
 */
export async function eventStream(open: (sink: EventSink) => Promise<() => void>): Promise<Response> {
  let controller: ReadableStreamDefaultController<Uint8Array>;
  let stop: (() => void) | undefined;
  let keepAlive: NodeJS.Timeout | undefined;
  let ended = false;
  let unsent = '';

  const release = (): void => {
    ended = true;
    clearInterval(keepAlive);
    stop?.();
  };
  const body = new ReadableStream<Uint8Array>(
    {
      start: (given) => {
        controller = given;
      },
      cancel: release,
    },
    new ByteLengthQueuingStrategy({ highWaterMark: limits().backlogBytes }),
  );
  const flush = (): void => {
    if (ended || unsent === '') return;
    if ((controller.desiredSize ?? 0) <= 0) {
      release();
      controller.close();
    } else controller.enqueue(Buffer.from(unsent));
    unsent = '';
  };
  // Events of one moment leave in one write.
  const write = (text: string): void => {
    if (unsent === '') queueMicrotask(flush);
    unsent += text;
  };

  stop = await open({
    send: (name, data) => {
      if (!ended) write(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
    },
    end: () => {
      flush();
      if (ended) return;
      release();
      controller.close();
    },
  });
  if (ended) stop();
  else keepAlive = setInterval(write, KEEP_ALIVE_MS, ':\n\n').unref();

  return new Response(body, {
    headers: {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    },
  });
}
