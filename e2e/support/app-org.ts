import { randomBytes } from 'node:crypto';
import { apiClient } from './api';

/** A new organisation on a running app, made over HTTP. */
export async function createOrg(app, { name = 'Fictional Ltd' } = {}) {
  const slug = `org-${randomBytes(5).toString('hex')}`;
  const email = 'owner@example.com';
  const { ownerToken: token, inviteUrl } = await app.operator.post('orgs', { slug, name, ownerEmail: email });
  const owner = { email, token, inviteUrl, api: apiClient(`${app.url}/api/v1/orgs/${slug}`, token) };
  return { slug, url: `${app.url}/${slug}`, owner };
}
