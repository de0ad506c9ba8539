import { createParser } from 'eventsource-parser';
import { holdBytes, LARGE_BYTES } from './byte-budget';
import { collectGarbage } from './collect-garbage';
import { holdsExactNumber, isRecord, mayLoseDigits, type NumberMarks, parseJson } from './json';

type Fetch = typeof globalThis.fetch;
type Rewrite = (json: string, hasLongNumber: boolean) => string;

// For a library that reads and writes its own JSON, and would round a long number on the way.

/** In characters, of which none takes more than three bytes. */
const SET_ASIDE_LENGTH = LARGE_BYTES / 3;

/** Sends as numbers what was marked in a request. */
export function sendingExactly(fetch: Fetch, marks: NumberMarks): Fetch {
  return (input, init) =>
    fetch(input, typeof init?.body === 'string' ? { ...init, body: marks.unmarkText(init.body) } : init);
}

/**
 * Marks the long numbers of a reply that lie under one of `keys`. The rest are the protocol's own, and stay numbers.
 * The library would also copy a large message several times without a pause. So `setAside` is offered each such
 * message, parsed, and may answer with a small one to pass on in its place.
 */
export function receivingExactly(
  fetch: Fetch,
  marks: NumberMarks,
  keys: string[],
  setAside?: (message: unknown) => object | undefined,
): Fetch {
  function markUnderKeys(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(markUnderKeys);
    if (!isRecord(value)) return holdsExactNumber(value) ? Number(value) : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        key,
        keys.includes(key) ? marks.markValue(item) : markUnderKeys(item),
      ]),
    );
  }
  const rewrite: Rewrite = (json, hasLongNumber) => {
    try {
      const value: unknown = hasLongNumber ? parseJson(json) : JSON.parse(json);
      const marked = hasLongNumber && holdsExactNumber(value) ? markUnderKeys(value) : value;
      const passed = (json.length > SET_ASIDE_LENGTH && setAside?.(marked)) || marked;
      return passed === value ? json : JSON.stringify(passed);
    } catch {
      // It is not JSON, or is nested past any limit. Saying so is for its reader.
      return json;
    }
  };
  return async (input, init) => {
    const response = await fetch(input, init);
    const type = response.headers.get('content-type') ?? '';
    if (!response.ok || !response.body || !/json|event-stream/i.test(type)) return response;
    const events = /event-stream/i.test(type);
    return new Response(eachMessage(response.body, events, rewrite, setAside !== undefined), response);
  };
}

/** Enough to see a long number, or a blank line, that began in the chunk before. */
const OVERLAP = 64;
const BLANK_LINE = /(?:\r\n|\n|\r(?!\n)){2}/g;

function endOfLastEvent(text: string): number {
  const last = [...text.matchAll(BLANK_LINE)].at(-1);
  return last ? last.index + last[0].length : 0;
}

/** Empties `chunks`. Each copy is made in a moment of its own, once the copy before last has been let go. */
async function decodeSlowly(chunks: Uint8Array[]): Promise<string> {
  await collectGarbage();
  const joined = [Buffer.concat(chunks.splice(0))];
  await collectGarbage();
  const text = new TextDecoder().decode(joined.pop());
  await collectGarbage();
  return text;
}

/** Holds each message until it is whole. A small one with no long number goes on as it came, and is never copied. */
function eachMessage(
  body: ReadableStream<Uint8Array>,
  events: boolean,
  rewrite: Rewrite,
  rewritesLarge: boolean,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let held: Uint8Array[] = [];
  let hasLongNumber = false;
  let before = '';

  function hold(bytes: Buffer): void {
    const text = before + bytes.toString('latin1');
    hasLongNumber ||= mayLoseDigits(text);
    before = text.slice(-OVERLAP);
    if (bytes.length > 0) held.push(bytes);
  }

  async function pass(output: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const size = held.reduce((sum, { length }) => sum + length, 0);
    const room = size > LARGE_BYTES && (rewritesLarge || hasLongNumber) ? holdBytes(size) : null;
    if (room || hasLongNumber) {
      const text = room ? await decodeSlowly(held) : new TextDecoder().decode(Buffer.concat(held));
      const one = (json: string): string => rewrite(json, hasLongNumber);
      held = [Buffer.from(events ? rewriteEvents(text, one) : one(text))];
      // By then whoever keeps the message has had the chance to count it.
      if (room) setImmediate(room.release);
    }
    for (const bytes of held.splice(0)) output.enqueue(bytes);
    hasLongNumber = false;
  }

  async function pull(output: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const bytes = Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
      const end = events ? Math.max(endOfLastEvent(before + bytes.toString('latin1')) - before.length, 0) : 0;
      if (end > 0) {
        hold(bytes.subarray(0, end));
        await pass(output);
      }
      hold(bytes.subarray(end));
      if (end > 0) return;
    }
    await pass(output);
    output.close();
  }

  // A TransformStream with its pipe would add about a tenth to a turn's CPU.
  return new ReadableStream({ pull, cancel: (reason) => reader.cancel(reason) }, { highWaterMark: 0 });
}

function rewriteEvents(stream: string, rewrite: (json: string) => string): string {
  let text = '';
  const field = (name: string, value: string | undefined): string =>
    value === undefined ? '' : `${name}: ${value.replaceAll('\n', `\n${name}: `)}\n`;
  const parser = createParser({
    onEvent({ event, id, data }) {
      text += `${field('event', event)}${field('id', id)}${field('data', rewrite(data))}\n`;
    },
    onRetry(ms) {
      text += field('retry', String(ms));
    },
  });
  // After a last CR, the parser would wait to see whether an LF follows.
  parser.feed(stream.replace(/\r$/, '\r\n'));
  return text;
}
