import type { NumberMarks } from '@/lib/platform/json';
import type { LargeResults } from './large-results';

/** A stream that ends this soon leaves in one piece, since each write to a socket has a cost. */
const GATHER_MS = 50;

type Reader = ReadableStreamDefaultReader<Uint8Array>;

/** The SDK writes each event as one chunk. */
async function* chunksOf(reader: Reader, marks: NumberMarks, large: LargeResults): AsyncGenerator<Uint8Array, void> {
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if (!marks.used && large.isEmpty) yield next.value;
    else
      for await (const text of large.putBack(marks.unmarkText(Buffer.from(next.value).toString())))
        yield Buffer.from(text);
  }
}

/** The SDK's response as the client gets it, with its long numbers and its large results put back. */
export async function passOn(response: Response, marks: NumberMarks, large: LargeResults): Promise<Response> {
  if (!response.body) return response;
  if (!response.headers.get('content-type')?.includes('event-stream'))
    return marks.used ? new Response(marks.unmarkText(await response.text()), response) : response;

  const reader = response.body.getReader();
  const chunks = chunksOf(reader, marks, large);
  const gathered: Uint8Array[] = [];
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<'late'>((resolve) => {
    timer = setTimeout(resolve, GATHER_MS, 'late');
  });
  let next = chunks.next();
  for (let read = await Promise.race([late, next]); read !== 'late'; read = await Promise.race([late, next])) {
    if (read.done) {
      clearTimeout(timer);
      return new Response(Buffer.concat(gathered), response);
    }
    gathered.push(read.value);
    next = chunks.next();
  }

  let overdue: typeof next | null = next;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      for (const chunk of gathered.splice(0)) controller.enqueue(chunk);
    },
    async pull(controller) {
      const read = await (overdue ?? chunks.next());
      overdue = null;
      if (read.done) controller.close();
      else controller.enqueue(read.value);
    },
    async cancel(reason) {
      await Promise.all([reader.cancel(reason), chunks.return()]);
    },
  });
  return new Response(body, response);
}
