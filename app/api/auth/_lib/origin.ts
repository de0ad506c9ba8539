import { forbidden } from '@/lib/platform/errors';
import { settings } from '@/lib/platform/settings';

/** A browser attaches cookies to other sites' requests too, so a write that relies on one must come from our pages. */
export function requireOwnOrigin({ method, headers }: Request): void {
  if (method === 'GET' || method === 'HEAD') return;
  const own = new URL(settings().url);
  const origin = headers.get('origin');
  // The second is this same site under another of its names, such as localhost.
  if (origin === own.origin || origin === `${own.protocol}//${headers.get('host')}`) return;
  throw forbidden(
    `This request did not come from ${own.origin}. Open Gatehouse there, or have the operator correct GATEHOUSE_URL. Scripts use a token.`,
    'cross_origin',
  );
}
