import { beforeSending, ClientError, isClientError, networkError } from './client-error';
import type { Session } from './handshake';
import { openSession } from './probe';
import { type ConnectionInfo, sameWire, type Verdict } from './verdict';
import { type LinkOptions, stoppedBeforeSending } from './wire/link';

/** A session that replaces itself when the server forgets it, restarts or changes era. */
export type LiveSession = {
  info(): ConnectionInfo;
  /** Runs `work`, and once more on a new session if the server turned it away unread. */
  use<T>(work: (session: Session) => Promise<T>, signal?: AbortSignal): Promise<T>;
  close(): Promise<void>;
};

type Hooks = { onOpen(session: Session, replaced: Session | null): Promise<void> };

export async function liveSession(
  options: LinkOptions,
  verdict: Verdict | undefined,
  hooks: Hooks,
): Promise<LiveSession> {
  let current = await openSession(options, verdict);
  let renewal: Promise<Session> | null = null;
  let closed = false;
  await hooks.onOpen(current, null);

  async function replace(stale: Session): Promise<Session> {
    const next = await openSession(options, undefined);
    // A modern server keeps no session, so there is nothing to replace unless its version moved.
    if (next.info.era === 'modern' && sameWire(next.info.verdict, stale.info.verdict)) return stale;
    if (closed) {
      void next.link.close();
      throw closedError();
    }
    await hooks.onOpen(next, stale);
    stale.link.retire();
    current = next;
    if (closed) void next.link.close();
    return next;
  }

  /** Calls that find the same session gone share one new handshake. */
  async function renew(stale: Session, signal?: AbortSignal): Promise<Session> {
    if (current !== stale) return current;
    renewal ??= replace(stale).finally(() => {
      renewal = null;
    });
    try {
      return await unlessStopped(renewal, signal);
    } catch (error) {
      throw beforeSending(networkError(error, options.url));
    }
  }

  return {
    info: () => current.info,
    async use(work, signal) {
      if (closed) throw closedError();
      const session = current;
      try {
        return await work(session);
      } catch (error) {
        if (closed || !isClientError(error)) throw error;
        if (hasLapsed(error, session)) return work(await renew(session, signal));
        if (!mayBeWrongEra(error)) throw error;
        const next = await renew(session, signal).catch(() => session);
        if (sameWire(next.info.verdict, session.info.verdict)) throw error;
        return work(next);
      }
    },
    close() {
      closed = true;
      return current.link.close();
    },
  };
}

function hasLapsed(error: ClientError, { link }: Session): boolean {
  if (error.code === 'session_ended') return true;
  if (!link.channel.hasSession()) return false;
  // The specification says 404, but many servers answer 400. Either may also be a handler's own error.
  const aboutSession = /session|not initiali[sz]ed/i.test(error.rpc?.message ?? '');
  const byTransport = error.ran === 'no' || [-32000, -32001, -32600].includes(error.rpc?.code ?? 0);
  if (error.status === 404) return error.ran === 'no' || (byTransport && aboutSession);
  return error.status === 400 && byTransport && aboutSession;
}

function mayBeWrongEra({ status, rpc, ran }: ClientError): boolean {
  if (rpc?.code === -32022) return true;
  if (status === undefined || ![400, 404, 405].includes(status)) return false;
  return ran === 'no' || [-32000, -32020, -32600].includes(rpc?.code ?? 0);
}

function closedError(): ClientError {
  return new ClientError('closed', 'no', 'The connection to the server was closed. Try again.');
}

function unlessStopped<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(stoppedBeforeSending());
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}
