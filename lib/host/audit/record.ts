import type { Tx } from '@/db/in-org';
import { auditEvents } from '@/db/schema/audit';

export type NewEvent = {
  /** `thing.verb`, in the past tense. */
  type: string;
  /** Null when the host acted by itself, or the operator's token did. */
  actor: { memberId: string } | null;
  conversationId?: string;
  callId?: string;
  kind?: string;
  server?: string;
  tool?: string;
  decision?: 'allow' | 'ask' | 'deny';
  outcome?: string;
  reasons?: string[];
  policyRevision?: number;
  sources?: string[];
  offered?: string[];
  crossServer?: boolean;
  /** Whether the payload touches restricted data. */
  restricted?: boolean;
  payload?: Record<string, unknown>;
};

/** Appends events in the transaction of the change that they describe. */
export async function record(tx: Tx, ...events: NewEvent[]): Promise<void> {
  if (events.length === 0) return;
  await tx.insert(auditEvents).values(events.map(({ actor, ...event }) => ({ ...event, actorId: actor?.memberId })));
}
