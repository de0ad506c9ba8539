import { foreignKey, index, integer, json, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { members } from './accounts';
import { at, isolated } from './columns';
import { orgId } from './orgs';
import { servers } from './servers';

/** The client that Gatehouse is at a server's authorization server. */
export const oauthClients = pgTable(
  'oauth_clients',
  {
    orgId: orgId(),
    serverId: uuid().notNull(),
    /** Empty for the client that Gatehouse registered itself. */
    configuredId: text().notNull(),
    /** The only authorization server that this client is shown to. */
    issuer: text().notNull(),
    /** What dynamic registration gave, encrypted. */
    registration: text(),
  },
  (t) => [
    primaryKey({ columns: [t.orgId, t.serverId, t.configuredId] }),
    foreignKey({ columns: [t.orgId, t.serverId], foreignColumns: [servers.orgId, servers.id] }).onDelete('cascade'),
    isolated(t.orgId),
  ],
);

/** One member's account on one server. */
export const connections = pgTable(
  'connections',
  {
    orgId: orgId(),
    memberId: uuid().notNull(),
    serverId: uuid().notNull(),
    /** Tokens and where they came from, encrypted. Null until the member connects, and once they have lapsed. */
    secret: text(),
    /** Raised with each change of `secret`, which is saved by compare-and-swap. */
    version: integer().notNull().default(0),
    /** Until then, one replica is refreshing the tokens. */
    leaseUntil: at(),
    /** What the server last demanded and did not get. */
    challenge: json().$type<{
      reason: 'unauthorised' | 'insufficient-scope';
      scope?: string;
      resourceMetadataUrl?: string;
    }>(),
    summary: json().$type<{ issuer: string; requested?: string; granted?: string }>(),
    connectedAt: at(),
  },
  (t) => [
    primaryKey({ columns: [t.orgId, t.memberId, t.serverId] }),
    index().on(t.orgId, t.serverId),
    foreignKey({ columns: [t.orgId, t.memberId], foreignColumns: [members.orgId, members.id] }).onDelete('cascade'),
    foreignKey({ columns: [t.orgId, t.serverId], foreignColumns: [servers.orgId, servers.id] }).onDelete('cascade'),
    isolated(t.orgId),
  ],
);

/** A member who has been sent to an authorization server and is not back yet. */
export const oauthAttempts = pgTable(
  'oauth_attempts',
  {
    orgId: orgId(),
    memberId: uuid().notNull(),
    stateHash: text().notNull(),
    serverId: uuid().notNull(),
    secret: text().notNull(),
    expiresAt: at().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.orgId, t.memberId, t.stateHash] }),
    foreignKey({ columns: [t.orgId, t.memberId], foreignColumns: [members.orgId, members.id] }).onDelete('cascade'),
    foreignKey({ columns: [t.orgId, t.serverId], foreignColumns: [servers.orgId, servers.id] }).onDelete('cascade'),
    isolated(t.orgId),
  ],
);
