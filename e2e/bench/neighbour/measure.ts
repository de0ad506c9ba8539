import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { callStates, until } from '../../support/conversation';
import { createOrg } from '../../support/org';
import { repeat, rounded } from '../figures';
import { usageOf } from '../usage';
import { ADMIN_INPUTS } from './admin';
import { CALL_INPUTS } from './calls';
import { CONTENT_INPUTS } from './content';

const MOST = { stallMs: 250, mib: 512 };
const BETWEEN_TURNS_MS = 100;

/**
 * Each input has a `plan` for its organisation, and `prepare`, which is not measured. That returns the work, which
 * throws unless it ends as it should. `interrupts` says that the input itself takes the replica or its database away.
 */
const INPUTS = [...CALL_INPUTS, ...CONTENT_INPUTS, ...ADMIN_INPUTS];

/** A read, and a write that is approved, in the organisation that has asked for nothing heavy. */
async function ordinaryTurns(bench) {
  const { api, token } = bench.people[0];
  bench.timer.send({ url: bench.app.url, slug: bench.org.slug, token });
  const [{ whole, failure }] = await once(bench.timer, 'message');
  if (failure) throw new Error(failure);
  const path = `conversations/${(await api.post('conversations', {})).id}`;
  await api.post(`${path}/messages`, { text: 'Please write' });
  const { pending } = await until(api, path, 'waiting');
  await api.post(`approvals/${pending[0].id}`, { decision: 'approve' });
  const [state] = callStates(await until(api, path, 'idle'));
  if (state !== 'done') throw new Error(`A write ended as ${state}.`);
  return whole;
}

async function measureInput(bench, { title, plan, prepare, interrupts }) {
  const { app } = bench;
  const org = await createOrg(app, plan?.());
  let mib = 0;
  const restart = async () => {
    mib = Math.max(mib, usageOf(app.pid()).peakMib);
    await app.restart();
    app.signal('SIGWINCH');
  };
  const work = await prepare(org, { ...bench, restart });
  await app.restart();
  await repeat(5, () => ordinaryTurns(bench));
  const printed = app.output().length;
  app.signal('SIGWINCH');

  const began = performance.now();
  const [times, troubles] = [[], []];
  let ending: string | undefined;
  const working = work().then(
    () => (ending = `finished in ${rounded((performance.now() - began) / 1000)} s`),
    (error) => (ending = `FAILED (${error.message.replace(/\s+/g, ' ').slice(0, 200)})`),
  );
  while (!ending) {
    await ordinaryTurns(bench).then(
      (ms) => times.push(ms),
      (error) => troubles.push(error.message),
    );
    await sleep(BETWEEN_TURNS_MS);
  }
  await working;
  times.push(await ordinaryTurns(bench));
  mib = Math.max(mib, usageOf(app.pid()).peakMib);
  await org.close();

  const output = app.output().slice(printed);
  if (!ending.startsWith('finished')) console.log(output.replace(/^\w+ stall.*\n/gm, '').slice(0, 5000));
  const stalls = [...output.matchAll(/^(wall|cpu) stall: (\d+)/gm)];
  if (stalls.length === 0) throw new Error('The server reported nothing of its event loop.');
  const longest = (clock) => Math.max(...stalls.map(([, which, ms]) => (which === clock ? Number(ms) : 0)));
  const harm = troubles.length > 0 ? `, and ${troubles.length} failed (${troubles[0].slice(0, 100)})` : '';
  return {
    measure: title,
    result: `${ending}; longest stall ${longest('wall')} ms (${longest('cpu')} of CPU); peak ${rounded(mib)} MiB; the neighbour’s slowest turn ${rounded(Math.max(...times))} ms${harm}`,
    target: `At most ${MOST.stallMs} ms and ${MOST.mib} MiB`,
    met: ending.startsWith('finished') && longest('wall') <= MOST.stallMs && mib <= MOST.mib && (!harm || !!interrupts),
  };
}

/** Heavy but legitimate work in one organisation, each kind on a fresh server, beside another's ordinary turns. */
export async function* measureNeighbour(bench, pattern = '') {
  const wanted = INPUTS.filter(({ title }) => new RegExp(pattern, 'i').test(title));
  if (wanted.length === 0) throw new Error(`No input’s title matches “${pattern}”.`);
  const timer = fork(new URL('./timed-turn.ts', import.meta.url));
  for (const input of wanted) {
    if (input.needsPostgres && !bench.postgres) yield { measure: input.title, result: 'skipped without PostgreSQL' };
    else yield await measureInput({ ...bench, timer }, input);
  }
  timer.disconnect();
}
