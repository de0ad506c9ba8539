import { pipeline, type Readable } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { type Dispatcher, request } from 'undici';
import { guard, type Outgoing } from './guard';
import { EgressError, tooLarge } from './refusal';

export type StreamedReply = Pick<Response, 'status' | 'headers'> & { body: AsyncIterable<Uint8Array> | null };

/** The part of `fetch` that it takes to send text and read a stream. */
export type Stream = (url: string, init: RequestInit & { body: string }) => Promise<StreamedReply>;

/** Those that `fetch` refuses (https://fetch.spec.whatwg.org/#port-blocking). */
const RESERVED_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);

/** Some firewalls refuse a request that names no agent. */
const HEADERS = { accept: '*/*', 'accept-encoding': 'gzip', 'user-agent': 'undici' };

const ignore = (): void => undefined;

/** In the shape that `fetch` gives it. */
function networkFailure(cause: unknown): never {
  throw new TypeError('The request failed.', { cause });
}

/** The dispatcher counts bytes on the wire. They are counted again here, as they may have been expanded. */
async function* chunksOf(body: Readable, gzipped: boolean, maxBytes: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    for await (const chunk of gzipped ? pipeline(body, createUnzip(), ignore) : body) {
      size += chunk.length;
      if (size > maxBytes) break;
      yield chunk;
    }
  } catch (cause) {
    networkFailure(cause);
  }
  if (size > maxBytes) throw tooLarge(maxBytes);
}

/** undici heeds a signal only once it has a connection, and then drops the request unsent. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

type Reply = StreamedReply & { discard: () => void };

async function send(url: URL, init: Outgoing, dispatcher: Dispatcher, maxBytes: number): Promise<Reply> {
  if (RESERVED_PORTS.has(url.port))
    throw new EgressError('invalid_url', `The port of ${url.host} is reserved for another protocol.`);
  const { method, signal } = init;
  signal.throwIfAborted();
  const sending = request(url, {
    method,
    headers: { ...HEADERS, ...Object.fromEntries(new Headers(init.headers)) },
    body: init.body as string | null,
    signal,
    dispatcher,
  });
  const { statusCode, headers, body } = await unlessAborted(sending.catch(networkFailure), signal);
  return {
    status: statusCode,
    headers: new Headers(headers as Record<string, string>),
    body: chunksOf(body, /gzip/i.test(String(headers['content-encoding'])), maxBytes),
    discard: () => body.on('error', ignore).destroy(),
  };
}

/** For a reply of many small chunks. It is behind the same guard as `fetch`, without the cost of its web streams. */
export const guardedStream = (options: { allow: readonly string[]; maxBytes: number }): Stream =>
  guard(options, { send: (...sent) => send(...sent, options.maxBytes), discard: (reply) => reply.discard() });
