import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { limits, overLimit } from '@/lib/platform/limits';
import { shared } from '@/lib/platform/shared';

type Cost = { N: number; r: number; p: number };

/** 32 MiB a hash. Each stored hash names its own cost, so this can rise. */
const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };

export const NewPassword = z
  .string()
  .min(12, 'Use at least 12 characters. A few unrelated words work well.')
  .max(1024, 'Use at most 1,024 characters.');

/** One hash at a time: scrypt shares a small thread pool with DNS and files, which turns need too. */
async function derive(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  const queue = shared('password-queue', () => ({ length: 0, last: Promise.resolve<unknown>(null) }));
  if (queue.length >= limits().passwordChecksWaiting) throw overLimit('passwordChecksWaiting');
  const run = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      const options = { ...cost, maxmem: 256 * cost.N * cost.r };
      scrypt(password.normalize('NFKC'), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key)));
    });
  queue.length++;
  const result = queue.last.then(run, run).finally(() => queue.length--);
  queue.last = result;
  return result;
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64url'), key.toString('base64url')].join('$');
}

/** Takes as long with no hash as with one, so timing does not tell which addresses have accounts. */
export async function verifyPassword(password: string, hash: string | null): Promise<boolean> {
  if (hash === null) {
    await derive(password, randomBytes(16), COST);
    return false;
  }
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await derive(password, Buffer.from(salt, 'base64url'), { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
