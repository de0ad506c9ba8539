import { createHash, randomBytes } from 'node:crypto';
import type { Tx } from '@/db/in-org';
import { tokens } from '@/db/schema/accounts';

export const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');

export async function issueToken(tx: Tx, memberId: string): Promise<string> {
  const token = `gate_${randomBytes(32).toString('base64url')}`;
  await tx.insert(tokens).values({ memberId, hash: hashToken(token) });
  return token;
}
