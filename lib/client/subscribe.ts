import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, MINUTE_MS } from '@/lib/platform/durations';
import type { ClientError } from './client-error';
import type { Session } from './handshake';
import { LISTS, type ListName } from './list-names';
import { METHOD_NOT_FOUND } from './wire/error-codes';

const OPEN_WAIT_MS = 1000;
const MAX_BACK_OFF_MS = MINUTE_MS;

/**
 * Keeps the stream that carries change notices open for as long as the session lasts. Resolves once it
 * is first open, or plainly will not be soon. `onMissed` is told of lists that may have changed in a gap.
 */
export function subscribe(session: Session, onMissed: (list: ListName) => void): Promise<void> {
  const { link, info } = session;
  const lists = LISTS.filter((list) => info.capabilities[list]?.listChanged);
  if (info.era === 'modern' && lists.length === 0) return Promise.resolve();

  return new Promise((ready) => {
    // Some servers hold a stream's headers back until they have something to say.
    setTimeout(ready, OPEN_WAIT_MS).unref();
    void keepOpen().finally(ready);

    async function keepOpen(): Promise<void> {
      for (let attempt = 0, backOff = 500; !link.ended.aborted; attempt++) {
        const openedAt = performance.now();
        const onOpen = (): void => (attempt === 0 ? ready() : lists.forEach(onMissed));
        const again = await (info.era === 'modern' ? listen(onOpen) : link.channel.listen(link.ended, onOpen));
        if (!again) return;
        ready();
        backOff = performance.now() - openedAt > MAX_BACK_OFF_MS ? 500 : Math.min(backOff * 2, MAX_BACK_OFF_MS);
        const jittered = backOff * (0.5 + Math.random() / 2);
        await sleep(jittered, undefined, { signal: link.ended, ref: false }).catch(() => undefined);
      }
    }
  });

  function listen(onOpen: () => void): Promise<boolean> {
    const notifications = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
    return link
      .request(
        'subscriptions/listen',
        { notifications },
        {
          signal: link.ended,
          timeoutMs: DAY_MS,
          onNotification: ({ method }) => method === 'notifications/subscriptions/acknowledged' && onOpen(),
        },
      )
      .then(
        () => true,
        (error: ClientError) =>
          error.rpc?.code !== METHOD_NOT_FOUND && error.code !== 'request_refused' && !error.challenge,
      );
  }
}
