import { createParser } from 'eventsource-parser';
import type { Stream, StreamedReply } from '@/lib/platform/egress/stream';
import { parseJson } from '@/lib/platform/json';
import { notAStream, type Send } from '../draft';
import type { Endpoint, Secrets } from '../providers';
import { ChunkReader } from './chunk-reader';
import { requestBody } from './request-body';

const longestEvent = 8 * 2 ** 20;
const longestRefusal = 64 * 2 ** 10;

/**
 * Chat Completions, read directly. These servers send an event for each token, and the AI SDK's chain of streams and
 * schemas costs more than twice the CPU for each.
 */
export function sendCompatible({ baseUrl, model }: Endpoint, { apiKey }: Secrets, stream: Stream): Send {
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return async (request, draft, listener) => {
    const body = requestBody(model, request);
    const response = await stream(`${baseUrl}/chat/completions`, {
      method: 'POST',
      headers,
      body,
      signal: request.abortSignal,
    });
    if (response.status >= 300) throw await refusalOf(response);
    if (response.headers.get('content-type')?.startsWith('text/html')) throw notAStream();

    const chunks = new ChunkReader(draft, listener);
    let events = 0;
    const parser = createParser({
      maxBufferSize: longestEvent,
      onEvent({ data }) {
        events += 1;
        listener.onProgress();
        if (data === '[DONE]') draft.finish ??= { ending: 'complete', reason: data };
        else if (data) chunks.read(parseJson(data));
      },
    });
    await readText(response, (text) => {
      parser.feed(text);
      return true;
    });
    parser.feed('\n\n');
    chunks.end();
    if (events === 0) throw notAStream();
  };
}

/** Reads for as long as `take` asks for more. */
async function readText({ body }: StreamedReply, take: (text: string) => boolean): Promise<void> {
  const decoder = new TextDecoder();
  for await (const bytes of body ?? []) if (!take(decoder.decode(bytes, { stream: true }))) return;
}

/** In the shape of the AI SDK's errors, so that one function explains every provider's. */
async function refusalOf(response: StreamedReply): Promise<object> {
  let responseBody = '';
  await readText(response, (text) => {
    responseBody += text;
    return responseBody.length < longestRefusal;
  });
  return { statusCode: response.status, responseHeaders: Object.fromEntries(response.headers), responseBody };
}
