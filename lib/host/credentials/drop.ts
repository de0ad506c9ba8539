import { eq } from 'drizzle-orm';
import type { Tx } from '@/db/in-org';
import { connections, oauthAttempts, oauthClients } from '@/db/schema/credentials';

/** Forgets every member's tokens for a server, and the client that they were issued to. */
export async function dropServerCredentials(tx: Tx, serverId: string): Promise<void> {
  await tx.delete(oauthAttempts).where(eq(oauthAttempts.serverId, serverId));
  await tx.delete(connections).where(eq(connections.serverId, serverId));
  await tx.delete(oauthClients).where(eq(oauthClients.serverId, serverId));
}

export async function dropMemberCredentials(tx: Tx, memberId: string): Promise<void> {
  await tx.delete(oauthAttempts).where(eq(oauthAttempts.memberId, memberId));
  await tx.delete(connections).where(eq(connections.memberId, memberId));
}
