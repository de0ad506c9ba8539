import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { log } from '@/lib/platform/log';
import { shared } from '@/lib/platform/shared';
import { driver } from './connection';

// Signals are hints that something changed. They can be lost, so whoever listens must also read the tables on a timer.

const CHANNEL = 'gatehouse';
const BATCH_MS = 40;
/** A notification holds at most 8,000 bytes. */
const BATCH_SIZE = 50;

const bus = shared('signals', () => ({
  replica: randomUUID(),
  listeners: new EventEmitter().setMaxListeners(0),
  outbox: new Set<string>(),
}));

/** Tells every replica, this one included. `key` is an id or a few. Call it after the change has committed. */
export function signal(topic: string, key: string): void {
  bus.listeners.emit(topic, key);
  signalOthers(topic, key);
}

/** NOTIFY inside a transaction makes commits queue for one lock, so signals leave afterwards, in batches. */
export function signalOthers(topic: string, key: string): void {
  if (driver().kind === 'embedded') return;
  if (bus.outbox.size === 0) {
    setTimeout(() => flush().catch((err: unknown) => log.warn({ err }, 'signals were lost')), BATCH_MS).unref();
  }
  bus.outbox.add(`${topic} ${key}`);
}

async function flush(): Promise<void> {
  const lines = [...bus.outbox];
  bus.outbox.clear();
  while (lines.length > 0) {
    const payload = [bus.replica, ...lines.splice(0, BATCH_SIZE)].join('\n');
    await driver().run('select pg_notify($1, $2)', [CHANNEL, payload], 'all');
  }
}

/** Returns the function that stops listening. */
export function onSignal(topic: string, hear: (key: string) => void): () => void {
  bus.listeners.on(topic, hear);
  return () => bus.listeners.off(topic, hear);
}

export const hearsOthers = (): boolean => driver().canListen;

export async function listenForSignals(): Promise<void> {
  if (!hearsOthers()) {
    log.warn('DATABASE_URL is a pooler and DATABASE_DIRECT_URL is not set, so replicas hear of each other late');
    return;
  }
  await driver().listen(CHANNEL, (payload) => {
    const [replica, ...lines] = payload.split('\n');
    if (replica === bus.replica) return;
    for (const line of lines) {
      const space = line.indexOf(' ');
      bus.listeners.emit(line.slice(0, space), line.slice(space + 1));
    }
  });
}
