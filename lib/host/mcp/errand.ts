import { throughOutages } from '@/db/outage';
import { newId } from '@/db/schema/columns';
import { onSignal } from '@/db/signals';
import { onAccessChange } from '@/lib/host/base/access/changes';
import { type Evidence, type FinishedCall, NO_EVIDENCE, type OpenCall, propose } from '@/lib/host/gate/call';
import type { Card } from '@/lib/host/gate/card';
import type { Refusal } from '@/lib/host/gate/judge';
import { whyTooLarge } from '@/lib/host/gate/oversize';
import type { Rules } from '@/lib/host/gate/rules';
import { type CallProgress, Runner } from '@/lib/host/gate/runner';
import { needsScreening, screenCall } from '@/lib/host/gate/screen';
import type { Client } from '@/lib/host/identity/clients/identify';
import { limits } from '@/lib/platform/limits';
import { log } from '@/lib/platform/log';
import { oneAtATime } from '@/lib/platform/one-at-a-time';
import { shared } from '@/lib/platform/shared';
import { searchEvidence } from './evidence';
import { type Left, type Next, step } from './step';
import { CALL_CHANGED, keyOf, type Place } from './tickets';

export type Wanted = Pick<OpenCall, 'kind' | 'server' | 'tool' | 'arguments'>;

export type Waiting = { callId: string; cards: Card[] };

/** `earlier`: another request sent the call, so this one only learns what came of it. */
export type Reply = { ended: FinishedCall; earlier: boolean } | { waiting: Waiting };

/** The request that a client holds open. */
export type Caller = {
  /** Aborted when the request closes. Since 2026 that is how a client cancels, but a lost connection looks the same. */
  closed: AbortSignal;
  closingCancels: boolean;
  /** Aborted when the client says in so many words that it cancels. */
  cancelled: AbortSignal;
  /** Absent if the client asked for no progress. */
  tell?: (news: { progress: CallProgress } | { waiting: Waiting }) => void;
};

/** One request's part in a call. All of it can be lost: a repeat or a sweep starts from the tables. */
export type Errand = {
  id: string;
  client: Client;
  caller: Caller;
  /** What it would propose, unless it finds the same call under way. */
  proposed: OpenCall;
  refusal: Refusal | undefined;
  key: string;
  /** Null until the member's earlier results have been searched, which only a card needs. */
  evidence: Partial<Evidence> | null;
  /** The call that it has made or joined. */
  place: Place | null;
  /** Null unless the last step is known to have committed. */
  left: Left | null;
  runner: Runner;
  /** Whether it sent the call itself. */
  sent: boolean;
  waitsUntil: number;
  answered: boolean;
  /** The server's progress that has not been passed on, and whether the server counts as read, so that its words may be. */
  progress: CallProgress[];
  heard: boolean;
  /** Progress is passed on without its message while results are scanned, or withheld. */
  wordless: boolean;
};

/** This replica's errands, by id. */
export const errands = shared('errands', () => new Map<string, Errand>());

const MOST_PROGRESS_HELD = 100;

export function runnerFor(errand: Pick<Errand, 'caller' | 'progress' | 'heard' | 'wordless'>): Runner {
  const runner = new Runner(() => {
    const [reported] = Object.values(runner.progress);
    if (!reported || !errand.caller.tell) return;
    const progress = errand.wordless ? { ...reported, message: undefined } : reported;
    if (errand.heard || (progress.message === undefined && errand.progress.length === 0))
      errand.caller.tell({ progress });
    else if (errand.progress.length < MOST_PROGRESS_HELD && errand.progress.push(progress) === 1) runner.wake();
  });
  return runner;
}

function newErrand(client: Client, given: Wanted, caller: Caller): Errand {
  const why = whyTooLarge(given.arguments);
  const wanted = why ? { ...given, arguments: {} } : given;
  const from = { connectionId: client.connectionId, name: client.name };
  const errand = {
    id: newId(),
    client,
    caller,
    proposed: propose({ ...wanted, client: from, evidence: NO_EVIDENCE, messageId: null, modelCallId: null }),
    refusal: why ? ({ because: 'invalid_arguments', why } as const) : undefined,
    key: why ? newId() : keyOf(wanted),
    evidence: null,
    place: null,
    left: null,
    sent: false,
    waitsUntil: Date.now() + limits().clientWaitMs,
    answered: false,
    progress: [],
    heard: false,
    wordless: false,
  };
  return Object.assign(errand, { runner: runnerFor(errand) });
}

/** Signals are only hints, so it also looks for itself now and then, which renews its lease. */
function wakeOnNews(errand: Errand): () => void {
  const wake = (): void => errand.runner.wake();
  const { closed, cancelled } = errand.caller;
  const timers = [
    setInterval(wake, Math.min(limits().sweepMs, limits().heartbeatMs)),
    setTimeout(wake, limits().clientWaitMs + 5),
  ];
  const stops = [
    onSignal(CALL_CHANGED, (callId) => callId === errand.place?.callId && wake()),
    onAccessChange(errand.client, wake),
  ];
  for (const each of [closed, cancelled]) each.addEventListener('abort', wake, { once: true });
  return () => {
    timers.forEach(clearTimeout);
    for (const stop of stops) stop();
  };
}

/** A member's transactions queue for one row, so they queue here first, and keep no database connection waiting. */
export const inQueueOf = <T>({ memberId }: Client, work: () => Promise<T>): Promise<T> =>
  oneAtATime(`client-steps ${memberId}`, work);

function nextStep(errand: Errand): Promise<Next> {
  return throughOutages(
    () => inQueueOf(errand.client, () => step(errand)),
    () => !errand.runner.hasCallsInFlight || errand.runner.signal.aborted,
  );
}

async function screenArguments(errand: Errand, rules: Rules): Promise<void> {
  const { changed: _changed, ...screened } = await screenCall(rules, errand.proposed);
  // What was found of the arguments as they were may quote what has just been taken out.
  Object.assign(errand, { proposed: { ...errand.proposed, ...screened }, evidence: null });
}

async function run(errand: Errand, rules: Rules, answer: (reply: Reply) => void): Promise<void> {
  // If a new policy has come since, the first step asks for this again.
  if (!errand.refusal && needsScreening(rules, errand.proposed)) await screenArguments(errand, rules);
  for (;;) {
    const next = await nextStep(errand);
    if (next.do === 'screen') {
      await screenArguments(errand, next.rules);
      continue;
    }
    if (next.do === 'search') {
      errand.evidence = await searchEvidence(errand.client, next.policy, errand.proposed);
      continue;
    }
    if (errand.heard) for (const progress of errand.progress.splice(0)) errand.caller.tell?.({ progress });
    if (next.reply) {
      errand.answered = true;
      answer(next.reply);
    } else if (next.waiting && !errand.answered) errand.caller.tell?.({ waiting: next.waiting });
    if (next.do === 'nothing') return;
    await errand.runner.work();
  }
}

/**
 * Takes a client's call through the gate, or joins the same call if that is under way. The work can outlast the reply:
 * a write that has left is seen to its end. Null if the caller went away first.
 */
export function makeCall(client: Client, rules: Rules, wanted: Wanted, caller: Caller): Promise<Reply | null> {
  const errand = newErrand(client, wanted, caller);
  errands.set(errand.id, errand);
  const stopWaking = wakeOnNews(errand);
  return new Promise((resolve, reject) => {
    run(errand, rules, resolve)
      .then(() => resolve(null))
      .catch((err: unknown) => (errand.answered ? log.error({ err }, 'a client’s call was interrupted') : reject(err)))
      .finally(() => {
        stopWaking();
        if (errand.runner.hasCallsInFlight) errand.runner.abandon();
        errands.delete(errand.id);
      });
  });
}
