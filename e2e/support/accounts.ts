import { randomBytes } from 'node:crypto';
import { handleAuth } from '@/app/api/auth/_lib/handle';
import { dispatch } from '@/app/api/v1/_http/dispatch';
import { settings } from '@/lib/platform/settings';
import { acceptInvite, cookieClient } from './sign-in';

/** Sign-in and the API of the host in this process. */
export const inProcess = (request: Request) =>
  new URL(request.url).pathname.startsWith('/api/auth/') ? handleAuth(request) : dispatch(request);

/** A browser that has not signed in to the organisation. */
export const visitor = (org) => cookieClient(settings().url, org.slug, inProcess);

/** A member who was invited, chose a password and is signed in. */
export async function joinedMember(org, fields = {}) {
  const invited = await org.owner.api.post('members', {
    email: `${randomBytes(4).toString('hex')}@example.com`,
    ...fields,
  });
  return { ...invited, ...(await acceptInvite(invited.inviteUrl, { transport: inProcess })) };
}
