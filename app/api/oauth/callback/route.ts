import { settings } from '@/lib/platform/settings';

/**
 * Passes an authorization server's answer to the page of the organisation that `state` begins with.
 * Nothing is believed here: that page redeems it as the signed-in member.
 */
export function GET(request: Request): Response {
  const { search, searchParams } = new URL(request.url);
  const org = /^([a-z0-9-]+)\./.exec(searchParams.get('state') ?? '')?.[1];
  const headers = { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' };
  if (!org) {
    const message = 'This is not the answer to a sign-in that Gatehouse started. Go back and connect again.';
    return new Response(message, { status: 400, headers });
  }
  const location = `${settings().url}/${org}/account/connections/callback${search}`;
  return new Response(null, { status: 303, headers: { ...headers, location } });
}
