import { buffer } from 'node:stream/consumers';
import { problem } from '@/lib/platform/errors';
import { parseJson } from '@/lib/platform/json';
import { type LimitName, limits, overLimit } from '@/lib/platform/limits';
import { utf8Text } from '@/lib/platform/utf8';
import type { Route } from './route';

async function* bytesOf(request: Request, limit: LimitName): AsyncGenerator<Uint8Array> {
  const most = limits()[limit];
  if (Number(request.headers.get('content-length')) > most) throw overLimit(limit);
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > most) throw overLimit(limit);
    yield chunk;
  }
}

/** HTTP holds a body to its stated length, so that one needs no counting, and no stream is made for it. */
async function wholeBody(request: Request, limit: LimitName): Promise<Uint8Array> {
  const stated = Number(request.headers.get('content-length'));
  return stated > 0 && stated <= limits()[limit]
    ? new Uint8Array(await request.arrayBuffer())
    : buffer(bytesOf(request, limit));
}

export async function readBody(request: Request, { raw, body }: Pick<Route, 'raw' | 'body'>): Promise<unknown> {
  if (!raw && !body) return undefined;
  const limit = raw?.limit ?? 'requestBytes';
  if (raw?.as === 'bytes') return bytesOf(request, limit);
  const text = utf8Text(await wholeBody(request, limit), 'The body');
  if (raw) return text;
  try {
    return text.trim() === '' ? {} : parseJson(text);
  } catch (error) {
    throw problem(400, 'invalid_json', `The body is not valid JSON: ${(error as Error).message}`);
  }
}
