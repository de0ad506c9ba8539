import type { NextRequest } from 'next/server';
import NextAuth from 'next-auth';
import { readBody } from '@/app/api/v1/_http/read-body';
import { problemResponse } from '@/app/api/v1/_http/respond';
import { describeDevice } from '@/lib/host/sign-in/device';
import { entranceOf } from '@/lib/host/sign-in/entrance';
import { suspendedProblem } from '@/lib/host/sign-in/identify';
import { endSession } from '@/lib/host/sign-in/sessions';
import { forbidden, notFound } from '@/lib/platform/errors';
import { settings } from '@/lib/platform/settings';
import { authConfig } from './config';
import { requireOwnOrigin } from './origin';
import { signedInTo } from './signed-in';

/** next-auth's own pages and its session endpoint are not used, so they are not served. */
const ACTIONS = ['GET csrf', 'POST callback/password', 'POST callback/link', 'POST signout'];

/** next-auth wraps what a provider threw. */
function causeOf(error: Error): unknown {
  if ('type' in error && error.type === 'MissingCSRF') {
    return forbidden(
      'Your browser did not send the sign-in cookie. Allow cookies for this site and try again.',
      'missing_csrf',
    );
  }
  return (error.cause as { err?: unknown } | undefined)?.err ?? error;
}

/**
 * next-auth derives callback URLs from the request's, which Next reports as the address that it listens on. The copy
 * is not made with NextRequest, which rewrites 127.0.0.1 to localhost.
 */
async function onPublicAddress(request: Request): Promise<NextRequest> {
  const { pathname, search } = new URL(request.url);
  const nextUrl = new URL(settings().url + pathname + search);
  const { method, headers } = request;
  const body =
    method === 'POST' ? await readBody(request, { raw: { as: 'text', limit: 'requestBytes' } } as never) : null;
  return Object.assign(new Request(nextUrl, { method, headers, body: body as string | null }), {
    nextUrl,
  }) as NextRequest;
}

async function answer(request: Request): Promise<Response> {
  const [slug = '', ...rest] = new URL(request.url).pathname.split('/').slice(3);
  const action = `${request.method} ${rest.join('/')}`;
  if (!ACTIONS.includes(action)) throw notFound('route');
  requireOwnOrigin(request);
  const entrance = await entranceOf(slug);
  if (!entrance) throw notFound('organisation');
  if (entrance.suspended && /callback|signin/.test(action)) throw suspendedProblem();

  let failure: unknown;
  const attempt = { entrance, device: describeDevice(request.headers.get('user-agent')) };
  const config = authConfig(attempt, (error) => {
    failure = causeOf(error);
  });

  const response = await NextAuth(config).handlers.POST(await onPublicAddress(request));
  if (failure) throw failure;
  if (action === 'POST signout') {
    const member = await signedInTo(slug, request.headers);
    if (member?.sessionId) await endSession(member, member.sessionId);
  }
  return response;
}

/** Answers any request under `/api/auth/{org}`. */
export function handleAuth(request: Request): Promise<Response> {
  return answer(request).catch(problemResponse);
}
