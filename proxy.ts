import { type NextRequest, NextResponse } from 'next/server';

/**
 * Scripts run only with this response's nonce, and nothing loads from another origin, so text that a model or
 * server wrote cannot make the browser call out. Inline styles are allowed because dialogs and formulae need them;
 * with images and fonts held to this origin, a style has nowhere to send anything.
 */
function contentSecurityPolicy(nonce: string): string {
  const debugging = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${debugging}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "media-src 'self' data: blob:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);

  // Next reads the nonce for its own scripts from the request's copy of the policy.
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  headers.set('x-nonce', nonce);
  // A layout is not told its URL, and sign-in has to lead back to it.
  headers.set('x-gatehouse-path', request.nextUrl.pathname + request.nextUrl.search);

  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  response.headers.set('x-frame-options', 'DENY');
  response.headers.set('x-content-type-options', 'nosniff');
  response.headers.set('referrer-policy', 'same-origin');
  response.headers.set('cross-origin-opener-policy', 'same-origin');
  response.headers.set('permissions-policy', 'camera=(), microphone=(), geolocation=()');
  if (process.env.GATEHOUSE_URL?.trim().toLowerCase().startsWith('https:')) {
    response.headers.set('strict-transport-security', 'max-age=31536000');
  }
  return response;
}

// API routes are left out: a proxy would buffer their uploads, and they set their own headers.
export const config = { matcher: ['/((?!api/|_next/static/).*)'] };
