import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is true or the deadline has passed. */
export async function eventually(deadline, ask) {
  while (!(await ask())) {
    if (Date.now() > deadline) return false;
    await sleep(200);
  }
  return true;
}
