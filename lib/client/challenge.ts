import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import type { Challenge } from './requests';

/** The challenge in a response, if signing in could help. A plain 403 is a refusal, not a challenge. */
export function challengeOf(response: Response): Challenge | null {
  if (response.status !== 401 && response.status !== 403) return null;
  const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
  const lacksScope = error === 'insufficient_scope';
  if (response.status === 403 && !lacksScope && !resourceMetadataUrl) return null;
  return {
    reason: lacksScope ? 'insufficient-scope' : 'unauthorised',
    scope: scope?.slice(0, 4000),
    resourceMetadataUrl: resourceMetadataUrl?.href,
  };
}
