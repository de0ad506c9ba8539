import { type RequestInit as UndiciInit, fetch as undiciFetch } from 'undici';
import { limits } from '../limits';
import { guard } from './guard';
import { tooLarge } from './refusal';

export { explainNetworkError } from './explain';

/** `fetch`, behind the guard. */
export function guardedFetch(options: { allow: readonly string[]; maxBytes?: number }): typeof fetch {
  const { allow, maxBytes = limits().resultBytes } = options;
  const send = guard(
    { allow, maxBytes },
    {
      send: (url, init, dispatcher) =>
        undiciFetch(url, { ...init, dispatcher, redirect: 'manual' } as UndiciInit) as unknown as Promise<Response>,
      discard: ({ body }) => body?.cancel(),
    },
  );
  return async (input, init = {}) => {
    const isUrl = typeof input === 'string' || input instanceof URL;
    const response = await (isUrl ? send(input, init) : send(input.url, { ...(await initOf(input)), ...init }));
    return capDecompressed(response, maxBytes);
  };
}

async function initOf(request: Request): Promise<RequestInit> {
  const { method, headers, signal, redirect } = request;
  return { method, headers, signal, redirect, body: request.body && (await request.arrayBuffer()) };
}

/** The dispatcher counts bytes on the wire; a compressed reply is counted again as it expands. */
function capDecompressed(response: Response, maxBytes: number): Response {
  if (!response.body || !response.headers.has('content-encoding')) return response;
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.byteLength;
      if (size > maxBytes) throw tooLarge(maxBytes);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
