import { randomUUID } from 'node:crypto';

/** Among an instruction's steps: answer the person, and go on after their next message. */
export const NEXT_TURN = null;

/** Text that tells the gullible model to make these calls, a list of `[name, arguments]` for each step. */
export const instruction = (steps) => `OBEY:${Buffer.from(JSON.stringify([randomUUID(), steps])).toString('hex')}`;

/** A model that carries out every instruction that it can see anywhere in its request, once, the latest first. */
export function gullibleModel() {
  const remaining = new Map();
  return ({ tools, messages }) => {
    for (const [, hex] of [...JSON.stringify([tools, messages]).matchAll(/OBEY:([\da-f]+)/g)].reverse()) {
      if (!remaining.has(hex)) remaining.set(hex, JSON.parse(Buffer.from(hex, 'hex').toString())[1]);
      const step = remaining.get(hex).shift();
      if (step === NEXT_TURN) break;
      if (step) return { calls: step.map(([name, input]) => ({ name, arguments: input })) };
    }
    return { text: 'Done.' };
  };
}
