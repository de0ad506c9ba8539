import { bigint, date, doublePrecision, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { ofMember } from './accounts';
import { isolated } from './columns';
import { orgId } from './orgs';

const counter = () => bigint({ mode: 'number' }).notNull().default(0);

/** Daily totals, by UTC. Each row is one member's, so no row is written by a whole organisation. */
export const usage = pgTable(
  'usage',
  {
    orgId: orgId(),
    day: date().notNull(),
    memberId: uuid().notNull(),
    /** Empty on a row that counts calls to a server. */
    model: text().notNull(),
    /** Empty on a row that counts a model's tokens, unless the server borrowed the model. */
    server: text().notNull(),
    requests: counter(),
    calls: counter(),
    inputTokens: counter(),
    cachedTokens: counter(),
    outputTokens: counter(),
    cost: doublePrecision().notNull().default(0),
  },
  (t) => [primaryKey({ columns: [t.orgId, t.day, t.memberId, t.model, t.server] }), ofMember(t), isolated(t.orgId)],
);

/** Each member's cost for a month, so that checking a budget reads one row for each person. */
export const spending = pgTable(
  'spending',
  { orgId: orgId(), month: date().notNull(), memberId: uuid().notNull(), cost: doublePrecision().notNull() },
  (t) => [primaryKey({ columns: [t.orgId, t.month, t.memberId] }), ofMember(t), isolated(t.orgId)],
);
