import { STATUS_CODES } from 'node:http';
import { isProblem, problem } from '@/lib/platform/errors';
import { log } from '@/lib/platform/log';

export function jsonResponse(value: unknown, status: number, type = 'application/json'): Response {
  return new Response(JSON.stringify(value), {
    status,
    headers: { 'content-type': type, 'cache-control': 'no-store' },
  });
}

/** An RFC 9457 problem document. Anything unexpected is logged, and the caller learns only that it failed. */
export function problemResponse(error: unknown): Response {
  if (!isProblem(error)) log.error({ err: error }, 'request failed');
  const { status, code, message, extra } = isProblem(error)
    ? error
    : problem(
        500,
        'internal',
        'Gatehouse could not complete the request. Try again; the operator’s log has the cause.',
      );
  const document = { ...extra, type: 'about:blank', title: STATUS_CODES[status], status, code, detail: message };
  return jsonResponse(document, status, 'application/problem+json');
}
