import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/client';
import { log } from '@/lib/platform/log';
import { ClientError, cutStream } from '../client-error';
import { LISTS, type ListName } from '../list-names';
import { type Declared, parseQuestion, withDefaults } from '../questions';
import type { Channel, ChannelOptions } from './channel';
import { cookieJar } from './cookies';
import { INVALID_REQUEST, METHOD_NOT_FOUND } from './error-codes';
import { exactChannel } from './exact-channel';
import { type Exchange, type ExchangeOptions, type Params, type Peer, startExchange } from './exchange';
import { requestIds } from './request-ids';

/** JSON-RPC with one server, for as long as one session lasts. */
export type Link = {
  channel: Channel;
  /** Aborts when the link is closed or retired. */
  ended: AbortSignal;
  request(method: string, params: Params, options: ExchangeOptions): Promise<Params>;
  /** Whether the server can tell this link's requests from another's, by a session id or a cookie. */
  keepsState(): boolean;
  /** Closes once the requests in flight have finished. */
  retire(): void;
  close(): Promise<void>;
};

export type LinkOptions = {
  url: URL;
  fetch: typeof fetch;
  declare: Declared;
  onListChanged(list: ListName): void;
};

const MAX_REPLIES_AT_ONCE = 32;

/** `meta` makes it a modern link: requests carry it, and the server may send no requests of its own. */
export async function openLink(
  openChannel: (options: ChannelOptions) => Channel | Promise<Channel>,
  options: LinkOptions,
  meta?: Params,
): Promise<Link> {
  const { host } = options.url;
  const inFlight = new Map<number, Exchange>();
  const asking = new Set<Exchange>();
  const posts = new Set<Promise<void>>();
  const ending = new AbortController();
  let replies = 0;
  let failedPosts = 0;
  let closing: Promise<void> | undefined;

  const jar = cookieJar(options.url, options.fetch);
  const channel = await exactChannel(openChannel, { url: options.url, fetch: jar.fetch, onMessage });
  const peer: Peer = {
    channel,
    nextId: requestIds(),
    meta,
    onMessage,
    onAbandon({ id, method }) {
      // For a modern server, closing the stream is the cancellation.
      if (meta || method === 'initialize') return;
      void post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    },
  };

  function post(message: JSONRPCMessage): Promise<void> {
    const sent: Promise<void> = channel
      .post(message)
      .catch((err: unknown) => {
        // A server can make Gatehouse answer as often as it likes, and must not fill the log that way.
        log[failedPosts++ === 0 ? 'warn' : 'debug']({ err, host }, 'could not send a notification or an answer');
      })
      .then(() => void posts.delete(sent));
    posts.add(sent);
    return sent;
  }

  function onMessage(message: JSONRPCMessage, during?: Exchange): void {
    if (!('method' in message)) return;
    if ('id' in message) return void (meta || reply(message, during));
    const list = LISTS.find((name) => message.method === `notifications/${name}/list_changed`);
    if (list) options.onListChanged(list);
    else if (!during && message.method === 'notifications/progress') {
      inFlight.get(Number(message.params?.progressToken))?.receive(message);
    }
  }

  async function reply(request: JSONRPCRequest, during: Exchange | undefined): Promise<void> {
    if (replies >= MAX_REPLIES_AT_ONCE) return;
    replies++;
    await post({ jsonrpc: '2.0', id: request.id, ...(await answer(request, during)) });
    replies--;
  }

  async function answer(
    request: JSONRPCRequest,
    during: Exchange | undefined,
  ): Promise<{ result: Params } | { error: { code: number; message: string } }> {
    if (request.method === 'ping') return { result: {} };
    const question = parseQuestion(request, options.declare);
    if (!question) return { error: { code: METHOD_NOT_FOUND, message: 'This client does not take that request.' } };
    // A shared stream does not say which call a question is about. All of them are this person's.
    const calls = [...inFlight.values()].filter((each) => each.ask);
    const call = during ?? calls.find((each) => !asking.has(each)) ?? calls[0];
    if (!call?.ask) return { error: { code: INVALID_REQUEST, message: 'Requests are taken only during a call.' } };
    asking.add(call);
    try {
      return { result: withDefaults(question, (await call.ask(question)) as Params) };
    } catch (err) {
      log.info({ err, host }, 'a server’s question went unanswered');
      return { error: { code: -1, message: 'The request was declined.' } };
    } finally {
      asking.delete(call);
    }
  }

  function close(): Promise<void> {
    ending.abort();
    for (const exchange of inFlight.values()) exchange.fail(cutStream());
    closing ??= Promise.all(posts)
      .then(() => channel.close())
      .catch((err: unknown) => log.info({ err, host }, 'could not end a session with a server'));
    return closing;
  }

  return {
    channel,
    ended: ending.signal,
    async request(method, params, exchangeOptions) {
      if (exchangeOptions.signal?.aborted) throw stoppedBeforeSending();
      if (closing) throw new ClientError('session_ended', 'no', 'The session with the server has ended.');
      const exchange = startExchange(peer, method, params, exchangeOptions);
      inFlight.set(exchange.id, exchange);
      try {
        return await exchange.result;
      } finally {
        inFlight.delete(exchange.id);
        if (ending.signal.aborted && inFlight.size === 0) void close();
      }
    },
    keepsState: () => channel.hasSession() || !jar.isEmpty(),
    retire() {
      ending.abort();
      if (inFlight.size === 0) void close();
    },
    close,
  };
}

export function stoppedBeforeSending(): ClientError {
  return new ClientError('cancelled', 'no', 'The call was stopped before it was sent.');
}
