import { timingSafeEqual } from 'node:crypto';
import { accountByToken } from '@/db/lookups/accounts';
import { type Actor, PERMISSIONS } from '@/lib/host/access/actor';
import { hashToken } from '@/lib/host/tokens/issue';
import { notFound, unauthenticated } from '@/lib/platform/errors';
import { settings } from '@/lib/platform/settings';

const bearerOf = (request: Request): string => request.headers.get('authorization')?.replace(/^bearer\s+/i, '') ?? '';

export async function authenticateMember(request: Request, orgSlug: string): Promise<Actor> {
  const account = await accountByToken(hashToken(bearerOf(request)));
  if (!account) throw unauthenticated();
  if (account.orgSlug !== orgSlug) throw notFound('organisation');
  return { ...account, permissions: PERMISSIONS[account.role] };
}

export async function authenticateOperator(request: Request): Promise<void> {
  const { operatorToken } = settings();
  const digest = (token: string): Buffer => Buffer.from(hashToken(token));
  if (!operatorToken || !timingSafeEqual(digest(operatorToken), digest(bearerOf(request)))) throw unauthenticated();
}
