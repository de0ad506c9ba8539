import { and, desc, eq, lt, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, type Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { pendings } from '@/db/schema/approvals';
import { calls } from '@/db/schema/calls';
import { clientCalls, clientConnections, clientReadings, isLiveConnection } from '@/db/schema/clients';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { announceAccessChange } from '@/lib/host/base/access/changes';
import { loadStanding } from '@/lib/host/base/access/standing';
import { IdPageQuery, type Page, pageOf, parseId } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import type { CallState } from '@/lib/host/gate/call';
import { type Card, hasExpired, isOpen, type PendingView, presentCard } from '@/lib/host/gate/card';
import { rulesFor, serverNameOf } from '@/lib/host/gate/rules';
import { cancel } from '@/lib/host/gate/settle';
import { endpointOf } from '@/lib/host/identity/clients/addresses';
import { type ReturnsTo, returnsTo } from '@/lib/host/identity/clients/callbacks';
import { ChosenServers } from '@/lib/host/identity/clients/connections';
import { authoriseRole } from '@/lib/host/identity/members/guards';
import { loadMember } from '@/lib/host/identity/members/view';
import type { Caller } from '@/lib/host/identity/sign-in/identify';
import { clientRefusal } from '@/lib/host/policy/access';
import type { Source } from '@/lib/host/policy/facts';
import type { Sensitivity } from '@/lib/host/policy/levels';
import { sentence } from '@/lib/host/policy/reasons';
import { sensitivityOf } from '@/lib/host/policy/sources';
import { offeredServers, offeredTools } from '@/lib/host/servers/catalog/offer';
import { quarantinedAmong } from '@/lib/host/servers/catalog/quarantined';
import { forbidden, notFound, parse } from '@/lib/platform/errors';
import { disconnectClients, endOpenCalls, lockIfAny } from './end';

// What members and admins do about clients in the browser.

/** `returnsTo` is null for a token. */
export type ConnectionView = Pick<
  typeof clientConnections.$inferSelect,
  'id' | 'memberId' | 'name' | 'servers' | 'createdAt' | 'expiresAt' | 'lastUsedAt'
> & { email: string; returnsTo: ReturnsTo | null };

const { id, memberId, name, servers, redirectUri, createdAt, expiresAt, lastUsedAt } = clientConnections;

async function connectionsWhere(tx: Tx, which: SQL | undefined, limit: number): Promise<ConnectionView[]> {
  const rows = await tx
    .select({ id, memberId, name, servers, redirectUri, createdAt, expiresAt, lastUsedAt, email: members.email })
    .from(clientConnections)
    .innerJoin(members, eq(members.id, memberId))
    .where(and(isLiveConnection, which))
    .orderBy(desc(id))
    .limit(limit);
  return rows.map(({ redirectUri: callback, ...row }) => ({
    ...row,
    returnsTo: callback ? returnsTo(callback) : null,
  }));
}

async function list(actor: Actor, which: SQL | undefined, query: unknown): Promise<Page<ConnectionView>> {
  const { cursor, limit } = parse(IdPageQuery, query);
  const after = and(which, cursor ? lt(id, cursor) : undefined);
  return pageOf(await inOrg(actor.orgId, (tx) => connectionsWhere(tx, after, limit + 1)), limit, (last) => last.id);
}

async function find(tx: Tx, connectionId: string, own?: Actor): Promise<ConnectionView> {
  const isIt = and(eq(id, parseId(connectionId, 'client')), own && eq(memberId, own.memberId));
  const [connection] = await connectionsWhere(tx, isIt, 1);
  if (!connection) throw notFound('client');
  return connection;
}

export async function listMyClients(actor: Actor, query: unknown): Promise<Page<ConnectionView>> {
  authorise(actor, 'chat');
  return list(actor, eq(memberId, actor.memberId), query);
}

export async function listClients(actor: Actor, query: unknown): Promise<Page<ConnectionView>> {
  authorise(actor, 'console:read');
  return list(actor, undefined, query);
}

export async function revokeMyClient(actor: Actor, connectionId: string): Promise<void> {
  authorise(actor, 'chat');
  await inOrg(actor.orgId, async (tx) =>
    disconnectClients(tx, actor, actor.memberId, (await find(tx, connectionId, actor)).id),
  );
}

export async function revokeClient(actor: Actor, connectionId: string): Promise<void> {
  authorise(actor, 'console:write');
  await inOrg(actor.orgId, async (tx) => {
    const connection = await find(tx, connectionId);
    authoriseRole(actor, (await loadMember(tx, connection.memberId)).role);
    await disconnectClients(tx, actor, connection.memberId, connection.id);
  });
}

export const ClientChange = z.strictObject({ servers: ChosenServers });

export async function changeMyClient(actor: Actor, connectionId: string, input: unknown): Promise<ConnectionView> {
  authorise(actor, 'chat');
  const after = parse(ClientChange, input);
  return inOrg(actor.orgId, async (tx) => {
    const before = await find(tx, connectionId, actor);
    await tx.update(clientConnections).set(after).where(eq(id, before.id));
    const payload = { before: { servers: before.servers }, after };
    await record(tx, { type: 'client.changed', actor, subject: actor.memberId, connection: before.id, payload });
    announceAccessChange(tx, actor.memberId);
    return { ...before, ...after };
  });
}

/**
 * The endpoint as it stands for one member. With a `refusal` they cannot use it. `read` is by all of their clients.
 * `chatOnly` names the servers that they may use, but whose data no client may receive.
 */
export type MyEndpoint = {
  url: string;
  refusal: string | null;
  servers: { slug: string; name: string; tools: number }[];
  chatOnly: string[];
  read: { server: string; name: string; data: Sensitivity; quarantined: boolean }[];
  since: Date | null;
};

export async function myEndpoint(actor: Actor): Promise<MyEndpoint> {
  authorise(actor, 'chat');
  return inOrg(actor.orgId, async (tx) => {
    const rules = await rulesFor(tx, await loadStanding(tx, actor.memberId));
    const { policy, catalog, standing } = rules;
    const [reading] = await tx.select().from(clientReadings).where(eq(clientReadings.memberId, actor.memberId));
    const audience = { ...standing, model: null, client: true, servers: null } as const;
    const quarantined = quarantinedAmong(catalog, Object.entries(reading?.readAt ?? {}));
    const offered = offeredServers(policy, catalog, audience);
    const inChat = offeredServers(policy, catalog, { ...audience, client: undefined });
    const shut = clientRefusal(policy, standing.groups);
    return {
      url: endpointOf(actor.orgSlug),
      refusal: shut && sentence(shut),
      servers: offered.map((server) => ({
        slug: server.slug,
        name: server.name,
        tools: offeredTools(policy, { ...catalog, servers: new Map([[server.slug, server]]) }, audience).length,
      })),
      chatOnly: shut ? [] : inChat.filter((server) => !offered.includes(server)).map(({ name }) => name),
      read: ((reading?.sources ?? []) as Source[]).map((source) => ({
        server: source.server,
        name: serverNameOf(rules, source.server),
        data: sensitivityOf(policy, source),
        quarantined: quarantined.includes(source.server),
      })),
      since: reading?.since ?? null,
    };
  });
}

/**
 * The member's word that their clients no longer hold what they read. It takes a browser, so an agent that has found
 * an API token cannot give it. Calls that have not left were written with that data to hand, so they end here.
 */
export async function startAfresh(actor: Caller): Promise<void> {
  authorise(actor, 'chat');
  if (!actor.sessionId) throw forbidden('Start afresh in the browser, under Your account, Clients.', 'needs_browser');
  await inOrg(actor.orgId, async (tx) => {
    const reading = await lockIfAny(tx, actor.memberId);
    if (!reading) return;
    await endOpenCalls(reading, undefined, actor, (ledger, call) => {
      if (call.state === 'waiting') cancel(ledger, call, 'The person started afresh.');
    });
    const sources = reading.row.sources.map(({ server }) => server);
    await record(tx, {
      type: 'sources.cleared',
      actor,
      subject: actor.memberId,
      sources,
      payload: { before: { sources } },
    });
    await tx
      .update(clientReadings)
      .set({ sources: [], readAt: {}, since: new Date(), conversationId: null })
      .where(eq(clientReadings.memberId, actor.memberId));
    announceAccessChange(tx, actor.memberId);
  });
}

/** A client's call, for the page on which its requester answers it. `told`: the client has been given the outcome. */
export type ClientCallView = {
  id: string;
  client: string;
  serverName: string;
  tool: string;
  state: CallState;
  told: boolean;
  pending: PendingView[];
};

export async function getMyClientCall(actor: Actor, callId: string): Promise<ClientCallView> {
  authorise(actor, 'chat');
  return inOrg(actor.orgId, async (tx) => {
    const { conversationId, server, tool, state } = calls;
    const [call] = await tx
      .select({ id: calls.id, conversationId, server, tool, state, told: clientCalls.told, client: name })
      .from(clientCalls)
      .innerJoin(calls, and(eq(conversationId, clientCalls.conversationId), eq(calls.id, clientCalls.callId)))
      .innerJoin(clientConnections, eq(id, clientCalls.connectionId))
      .where(and(eq(clientCalls.callId, parseId(callId, 'call')), eq(clientCalls.memberId, actor.memberId)));
    if (!call) throw notFound('call');
    const cards = (await tx
      .select()
      .from(pendings)
      .where(and(eq(pendings.conversationId, call.conversationId), eq(pendings.callId, call.id)))
      .orderBy(pendings.id)) as Card[];
    return {
      id: call.id,
      client: call.client,
      serverName: serverNameOf(await rulesFor(tx, await loadStanding(tx, actor.memberId)), call.server),
      tool: call.tool,
      state: call.state as CallState,
      told: call.told,
      pending: cards.filter((card) => isOpen(card) && !hasExpired(card)).map(presentCard),
    };
  });
}
