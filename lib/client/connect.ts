import { beforeSending, ClientError, networkError } from './client-error';
import { LISTS, type ListName } from './list-names';
import { forgetList, type ListCache, type Lists, listsOf } from './lists';
import { liveSession } from './live-session';
import { type ConnectionInfo, type Protocol, sameWire } from './protocol';
import type { Declared } from './questions';
import type { Claimed, Outcome, SendOptions, ServerRequest } from './requests';
import { send } from './send';
import { subscribe } from './subscribe';

export type ConnectOptions = {
  url: string | URL;
  /** Every request goes through this, credentials and all. */
  fetch: typeof fetch;
  /** From an earlier connection. Without one, the server is probed. */
  protocol?: Protocol | null;
  declare: Declared;
  /** A list has changed, or may have. Told at most once a second for each list. */
  onListChanged?(list: ListName): void;
  /** The given protocol had stopped working, and this one works. */
  onProtocolChanged?(protocol: Protocol): void;
};

export type Connection = Lists & {
  readonly info: ConnectionInfo;
  /** Whether the server can tell this connection from another, and so may remember what was done on it. */
  keepsState(): boolean;
  send(request: Claimed<ServerRequest>, options: SendOptions): Promise<Outcome>;
  close(): Promise<void>;
};

const NOTICE_GAP_MS = 1000;

/** One connection to one server, in whichever era it speaks. Connecting and listing throw a `ClientError`. */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const { fetch, declare, onListChanged } = options;
  const url = URL.parse(options.url);
  if (!url) throw new ClientError('invalid_url', 'no', 'That is not a web address. It must start with https://.');
  const cache: ListCache = new Map();
  const notices = new Map<ListName, { timer: NodeJS.Timeout; again: boolean }>();

  function changed(list: ListName): void {
    forgetList(cache, list);
    const recent = notices.get(list);
    if (recent) recent.again = true;
    if (recent || !onListChanged) return;
    const notice = {
      again: false,
      timer: setTimeout(() => notices.delete(list) && notice.again && changed(list), NOTICE_GAP_MS).unref(),
    };
    notices.set(list, notice);
    onListChanged(list);
  }

  const live = await liveSession({ url, fetch, declare, onListChanged: changed }, options.protocol ?? undefined, {
    async onOpen(session, replaced) {
      const before = replaced?.info.protocol ?? options.protocol;
      if (before && !sameWire(before, session.info.protocol)) options.onProtocolChanged?.(session.info.protocol);
      if (session.info.era === 'modern') {
        if (onListChanged) void subscribe(session, changed);
      } else if (onListChanged || Object.values(declare).includes(true)) {
        // A legacy server may ask its questions on this stream, and drops them if it is not open yet.
        await subscribe(session, changed);
      }
      if (replaced) for (const list of LISTS) setImmediate(changed, list);
    },
  }).catch((error) => {
    const failure = networkError(error, url);
    throw failure.ran === 'answered' ? failure : beforeSending(failure);
  });

  return {
    get info() {
      return live.info();
    },
    keepsState: live.keepsState,
    ...listsOf(live, cache),
    send: (request, sendOptions) => send(live, declare, request, sendOptions),
    close() {
      for (const { timer } of notices.values()) clearTimeout(timer);
      return live.close();
    },
  };
}
