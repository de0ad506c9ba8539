import { randomBytes } from 'node:crypto';
import { apiClient } from './api';
import { acceptInvite } from './sign-in';

/** A new organisation on a running app, made over HTTP. Each person has `email`, `token`, `api` and `session()`. */
export async function createOrg(app, { name = 'Fictional Ltd' } = {}) {
  const slug = `org-${randomBytes(5).toString('hex')}`;

  async function person({ inviteUrl, token: given, ...member }) {
    let accepted: ReturnType<typeof acceptInvite>;
    // Setting a password is slow by design, so it waits until a test needs it.
    const session = () => (accepted ??= acceptInvite(inviteUrl, { name: member.name }));
    const token = given ?? (await (await session()).createToken());
    return { ...member, token, session, api: apiClient(`${app.url}/api/v1/orgs/${slug}`, token) };
  }

  const email = 'owner@example.com';
  const { ownerToken, inviteUrl } = await app.operator.post('orgs', { slug, name, ownerEmail: email });
  const owner = await person({ email, inviteUrl, token: ownerToken });

  async function addMember({
    role = 'member',
    groups = [],
    email = `${randomBytes(4).toString('hex')}@example.com`,
    name,
  } = {}) {
    for (const group of groups) await owner.api.send('POST', 'groups', { name: group });
    const { id, inviteUrl } = await owner.api.post('members', { email, role, groups, name });
    return person({ id, email, name, inviteUrl });
  }

  return { slug, url: `${app.url}/${slug}`, owner, addMember };
}
