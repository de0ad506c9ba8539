import { createHash } from 'node:crypto';
import {
  type CallToolResult,
  type CompleteRequestParams,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { inOrg } from '@/db/in-org';
import { onSignal, signal } from '@/db/signals';
import type { CallResult } from '@/lib/client/requests';
import { promptMessages } from '@/lib/client/results';
import { problemFor } from '@/lib/host/base/failure';
import { explanation } from '@/lib/host/gate/call';
import { CompletionRequest, complete } from '@/lib/host/gate/suggest';
import type { Client } from '@/lib/host/identity/clients/identify';
import { isProblem, parse } from '@/lib/platform/errors';
import { isDeeperThan, type NumberMarks } from '@/lib/platform/json';
import { limits } from '@/lib/platform/limits';
import { version } from '@/package.json';
import { holdOpen } from './admit';
import { type Caller, inQueueOf, makeCall, type Reply, type Wanted } from './errand';
import type { LargeResults } from './large-results';
import { listPrompts, listResources } from './lists';
import type { Offer } from './offer';
import { Reading } from './reading';
import { resultOf, waitingFor } from './replies';
import { DISCONNECTED } from './step';

/** One HTTP request. */
export type Visit = {
  client: Client;
  offer: Offer;
  era: 'modern' | 'legacy';
  /** Tells one client's processes apart. */
  session: string;
  /** These two carry long numbers and large results past the SDK. Only a stream can take the second. */
  marks: NumberMarks;
  large: LargeResults | null;
};

const PAGE = 1000;
const LONGEST_NAME = 8000;
/** Gatehouse's own reports move progress on by this much, since it must always rise. */
const NUDGE = 0.001;

const CAPABILITIES = {
  tools: { listChanged: true },
  resources: { listChanged: true },
  prompts: { listChanged: true },
  completions: {},
};

const invalidParams = (message: string): ProtocolError => new ProtocolError(ProtocolErrorCode.InvalidParams, message);

function checkedName(name: string): string {
  if (name === '' || name.length > LONGEST_NAME || /[\p{Cc}\p{Cs}]/u.test(name))
    throw invalidParams(`A name or URI is one line of at most ${LONGEST_NAME} characters.`);
  return name;
}

function pageOf<Item>(all: Item[], cursor: string | undefined): [Item[], { nextCursor?: string }] {
  if (cursor && !/^\d{1,9}$/.test(cursor)) throw invalidParams('This is not a cursor that Gatehouse gave.');
  const end = Number(cursor ?? 0) + PAGE;
  return [all.slice(end - PAGE, end), end < all.length ? { nextCursor: String(end) } : {}];
}

/** A cancellation is a request of its own, which may reach any replica. */
const cancellationOf = ({ client, session }: Visit, requestId: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify([client.connectionId, session, requestId]))
    .digest('base64url');

function reporterFor({ offer }: Visit, { mcpReq }: ServerContext): Caller['tell'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last: number | undefined;
  return (news) => {
    const report =
      'progress' in news
        ? news.progress
        : { progress: 0, message: `This call has not run. ${waitingFor(offer, news.waiting)}` };
    last = last === undefined || report.progress > last ? report.progress : last + NUDGE;
    const params = { ...report, progressToken, progress: last };
    // It fails only once the request has closed.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

async function call(visit: Visit, context: ServerContext, wanted: Wanted): Promise<Reply | null> {
  const release = holdOpen(visit.client);
  const cancelled = new AbortController();
  const own = cancellationOf(visit, context.mcpReq.id);
  const stopHearing = onSignal('client-cancelled', (key) => key === own && cancelled.abort());
  return makeCall(visit.client, visit.offer.rules, wanted, {
    closed: context.mcpReq.signal,
    closingCancels: visit.era === 'modern',
    cancelled: cancelled.signal,
    tell: reporterFor(visit, context),
  })
    .then((reply) => {
      if (reply || !cancelled.signal.aborted) return reply;
      throw new ProtocolError(ProtocolErrorCode.InvalidRequest, 'The request was cancelled.');
    })
    .finally(() => {
      stopHearing();
      release();
    });
}

/** Unless it is a problem that was foreseen, its words are for the log alone. */
function protocolErrorFor(error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  const { status, message } = problemFor(error);
  return new ProtocolError(status === 422 ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError, message);
}

/** Whatever went wrong with a call is a result, which a model can act on. Only a name that means nothing is an error. */
async function callTool(
  visit: Visit,
  context: ServerContext,
  name: string,
  input: Wanted['arguments'],
): Promise<CallResult> {
  const { offer } = visit;
  const { server, name: tool } = offer.toolNamed(checkedName(name));
  const reply = await call(visit, context, { kind: 'tool', server, tool, arguments: input }).catch((error: unknown) => {
    if (error instanceof ProtocolError) throw error;
    return problemFor(error);
  });
  if (!reply) return explanation(DISCONNECTED);
  if (isProblem(reply)) return explanation(`Gatehouse has no result for this call. ${reply.message}`);
  const isUnknown = server === '' || offer.servers.find(({ slug }) => slug === server)?.tools.has(tool) === false;
  if (isUnknown && 'ended' in reply && reply.ended.state === 'blocked')
    throw invalidParams(`Unknown tool: ${name.slice(0, 200)}. List the tools again.`);
  return resultOf(offer, reply, offer.pinned({ server, name: tool })?.outputSchema);
}

/** A resource or a prompt has no way to say that it failed but an error. */
async function read(visit: Visit, context: ServerContext, wanted: Wanted): Promise<CallResult> {
  const reply = await call(visit, context, wanted);
  if (reply && 'ended' in reply && reply.ended.state === 'done') {
    const { result } = reply.ended;
    const isWithheld = result.findings && result.content.length === 0;
    if (isWithheld) throw new ProtocolError(ProtocolErrorCode.InternalError, result.note ?? '');
    return result;
  }
  const { content } = reply ? resultOf(visit.offer, reply) : explanation(DISCONNECTED);
  const why = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join(' ');
  const isRefused = reply && 'ended' in reply && (reply.ended.state === 'blocked' || reply.ended.source !== null);
  if (!isRefused) throw new ProtocolError(ProtocolErrorCode.InternalError, why);
  throw wanted.kind === 'resource'
    ? new ResourceNotFoundError(visit.offer.uriOf(wanted.server, wanted.tool), why)
    : invalidParams(why);
}

async function suggest({ client, offer }: Visit, { ref, argument, context }: CompleteRequestParams): Promise<string[]> {
  const found = ref.type === 'ref/prompt' ? offer.split(checkedName(ref.name)) : offer.resourceAt(checkedName(ref.uri));
  if (!found?.server) throw invalidParams('There is no such prompt or resource.');
  const own = ref.type === 'ref/prompt' ? { type: ref.type, name: found.name } : { type: ref.type, uri: found.name };
  const request = parse(CompletionRequest, { server: found.server, ref: own, argument, context });
  const release = holdOpen(client);
  const { values } = await complete(request, {
    client: { connectionId: client.connectionId, name: client.name },
    transact: (work) => inQueueOf(client, () => inOrg(client.orgId, work)),
    async open(tx) {
      const reading = await Reading.lock(tx, client.memberId);
      return { rules: reading.rules, situation: reading.situation(client.servers) };
    },
    async onRead(tx, source) {
      const reading = await Reading.lock(tx, client.memberId);
      reading.add(source, found.name);
      await reading.save();
    },
  })
    .catch((error: unknown) => (isProblem(error) && error.code === 'blocked' ? { values: [] } : Promise.reject(error)))
    .finally(release);
  return values;
}

/** The SDK checks a call's `Mcp-Param-*` headers against the schema that this gives it. */
class GateServer extends McpServer {
  constructor(
    private readonly visit: Visit,
    greeting: boolean,
  ) {
    const instructions = greeting ? visit.offer.instructions : undefined;
    super({ name: 'gatehouse', title: 'Gatehouse', version }, { instructions });
    this.server.registerCapabilities(CAPABILITIES);
  }

  override toolInputSchemaJson(name: string): Record<string, unknown> | undefined {
    const { offer, marks } = this.visit;
    const tool = offer.toolNamed(name);
    const isOffered = offer.tools.some(({ server, name }) => server === tool.server && name === tool.name);
    return isOffered && !marks.used ? offer.pinned(tool)?.inputSchema : undefined;
  }
}

/** The server for one request, of either era. `greeting`: the request may ask for its instructions. */
export function serverFor(visit: Visit, greeting: boolean): McpServer {
  const { offer, marks } = visit;
  const gate = new GateServer(visit, greeting);
  const { server } = gate;
  const answer = <T extends object>({ mcpReq }: ServerContext, work: () => Promise<T>): Promise<T> =>
    work().then(
      (result) => marks.markValue(visit.large?.setAside(mcpReq.id, result) ?? result),
      (error: unknown) => Promise.reject(protocolErrorFor(error)),
    );
  const exact = (input: Wanted['arguments'] = {}): Wanted['arguments'] =>
    marks.used && !isDeeperThan(input, limits().schemaDepth) ? marks.unmarkValue(input) : input;

  server.setRequestHandler('tools/list', ({ params }, context) =>
    answer(context, async () => {
      const [tools, next] = pageOf(offer.tools, params?.cursor);
      return { tools: tools.map((tool) => offer.describe(tool)), ...next };
    }),
  );
  server.setRequestHandler('tools/call', ({ params }, context) =>
    answer(context, async () => {
      const result = await callTool(visit, context, params.name, exact(params.arguments));
      const outputSchema = result.isError ? undefined : offer.pinned(offer.toolNamed(params.name))?.outputSchema;
      return server.projectCallToolResult(result as CallToolResult, outputSchema);
    }),
  );
  server.setRequestHandler('resources/list', ({ params }, context) =>
    answer(context, async () => {
      const [resources, next] = pageOf((await listResources(offer)).resources, params?.cursor);
      return { resources, ...next };
    }),
  );
  server.setRequestHandler('resources/templates/list', ({ params }, context) =>
    answer(context, async () => {
      const [resourceTemplates, next] = pageOf((await listResources(offer)).templates, params?.cursor);
      return { resourceTemplates, ...next };
    }),
  );
  server.setRequestHandler('resources/read', ({ params }, context) =>
    answer(context, async () => {
      const found = offer.resourceAt(checkedName(params.uri));
      if (!found)
        throw new ResourceNotFoundError(params.uri, 'Resource not found. Use a URI as resources/list gives it.');
      const { server: slug, name: uri } = found;
      const { content } = await read(visit, context, { kind: 'resource', server: slug, tool: uri, arguments: { uri } });
      const contents = content.flatMap((block) => {
        if (block.type !== 'resource') return block.type === 'text' ? [{ uri: params.uri, text: block.text }] : [];
        return [
          { ...block.resource, uri: block.resource.uri === uri ? params.uri : offer.uriOf(slug, block.resource.uri) },
        ];
      });
      return { contents };
    }),
  );
  server.setRequestHandler('prompts/list', ({ params }, context) =>
    answer(context, async () => {
      const [prompts, next] = pageOf(await listPrompts(offer), params?.cursor);
      return { prompts, ...next };
    }),
  );
  server.setRequestHandler('prompts/get', ({ params }, context) =>
    answer(context, async () => {
      const { server: slug, name } = offer.split(checkedName(params.name));
      const wanted = { kind: 'prompt', server: slug, tool: name, arguments: exact(params.arguments) } as const;
      return { messages: promptMessages(await read(visit, context, wanted)) };
    }),
  );
  server.setRequestHandler('completion/complete', ({ params }, context) =>
    answer(context, async () => ({ completion: { values: await suggest(visit, params) } })),
  );
  server.setNotificationHandler('notifications/cancelled', ({ params }) =>
    signal('client-cancelled', cancellationOf(visit, params.requestId)),
  );
  return gate;
}
