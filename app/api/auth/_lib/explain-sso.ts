import { explainNetworkError } from '@/lib/platform/egress/fetch';

type Failure = { type?: string; code?: string; error?: string; message?: string };

/** The cause of a failed trip through the provider, for the owner who is testing it. */
export function explainSsoFailure(thrown: unknown, issuer: string, callback: URLSearchParams): string {
  const { type, code, error, message } = thrown as Failure;
  if (type === 'OAuthCallbackError') {
    const said = [callback.get('error'), callback.get('error_description')].filter(Boolean).join(': ');
    return `The provider refused, saying “${said.slice(0, 300)}”. Check that you are assigned to the application, and its scopes.`;
  }
  if (error === 'invalid_client' || code === 'OAUTH_WWW_AUTHENTICATE_CHALLENGE') {
    return 'The provider did not accept the client ID and secret. Enter the secret again.';
  }
  if (type === 'InvalidCheck') return 'The sign-in took too long, or began in another browser. Try again.';
  if (code?.startsWith('OAUTH_')) return `The provider’s answer was not valid: ${(error ?? message)?.slice(0, 300)}.`;
  return explainNetworkError(thrown, issuer).message;
}
