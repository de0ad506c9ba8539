import { boolean, index, integer, json, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { at, id, isolated } from './columns';
import { orgId } from './orgs';

export const auditEvents = pgTable(
  'audit_events',
  {
    orgId: orgId(),
    id: id(),
    at: at().notNull().defaultNow(),
    type: text().notNull(),
    actorId: uuid(),
    conversationId: uuid(),
    callId: uuid(),
    kind: text(),
    server: text(),
    tool: text(),
    decision: text(),
    outcome: text(),
    reasons: text().array(),
    policyRevision: integer(),
    sources: text().array(),
    offered: text().array(),
    crossServer: boolean(),
    restricted: boolean(),
    payload: json(),
  },
  (t) => [primaryKey({ columns: [t.orgId, t.id] }), index().on(t.orgId, t.callId), isolated(t.orgId)],
);
