import { integer, pgTable, primaryKey, uuid } from 'drizzle-orm/pg-core';
import { at, isolated } from './columns';
import { orgId } from './orgs';

/** With no row, or a null period, content is kept for good. */
export const retention = pgTable(
  'retention',
  {
    orgId: orgId().primaryKey(),
    payloadDays: integer(),
    conversationDays: integer(),
    dueAt: at().notNull().defaultNow(),
    appliedAt: at(),
  },
  (t) => [isolated(t.orgId)],
);

/** Recorded erasures whose payloads are not all deleted yet. */
export const pendingErasures = pgTable('pending_erasures', { orgId: orgId(), eventId: uuid().notNull() }, (t) => [
  primaryKey({ columns: [t.orgId, t.eventId] }),
  isolated(t.orgId),
]);
