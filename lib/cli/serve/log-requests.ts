import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { log, withLogFields } from '@/lib/platform/log';

/** Only API paths are logged, and never a query: invitations, set-up links and callbacks carry their secret there. */
function loggablePath(url = ''): string | undefined {
  const [path] = url.split('?', 1);
  return path?.startsWith('/api/') ? path.replace(/[\w-]{40,}/g, '…') : undefined;
}

/** Gives each request an id, a proxy's if it sent one, which its answer and all its log lines carry. */
export function logRequests(handle: RequestListener): RequestListener {
  return (request, response) => {
    const given = request.headers['x-request-id'];
    const requestId = typeof given === 'string' && /^[\w-]{8,64}$/.test(given) ? given : randomUUID();
    const path = loggablePath(request.url);
    const began = performance.now();
    response.setHeader('x-request-id', requestId);
    response.once('close', () => {
      const line = { requestId, method: request.method, path, status: response.statusCode };
      log[response.statusCode >= 500 ? 'warn' : 'debug'](
        { ...line, ms: Math.round(performance.now() - began) },
        'request',
      );
    });
    withLogFields({ requestId }, () => handle(request, response));
  };
}
