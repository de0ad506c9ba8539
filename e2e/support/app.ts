import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { freePort } from '../../scripts/steps/free-port.js';
import { apiClient } from './api';
import { createDatabase } from './database';

export const BUILT = {
  node: process.execPath,
  command: fileURLToPath(new URL('../../dist/cli/gatehouse.js', import.meta.url)),
};
export const SECRET = 'a secret that only the tests ever use';
export const OPERATOR_TOKEN = 'operator-token-for-tests';

/** Starts the built `gatehouse` command, away from the checkout and from the settings of whoever runs the tests. */
function launch(args, env, { node, flags = [], command, user, cwd = tmpdir() } = BUILT) {
  const child = spawn(node, [...flags, command, ...args], {
    ...user,
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const run = { child, stdout: '', output: '', exited: once(child, 'close').then(([code]) => code) };
  run.exited.then(() => process.off('exit', kill));
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  return run;
}

/** Runs a `gatehouse` command to its end. `output` is standard output and standard error together. */
export async function gatehouse(args, env = {}, cwd = undefined) {
  const run = launch(args, env, { ...BUILT, cwd });
  const code = await run.exited;
  return { code, stdout: run.stdout, output: run.output };
}

function untilReady(run) {
  return new Promise((resolve, reject) => {
    const check = () => run.output.includes('Gatehouse is ready') && resolve(run.child.stdout.off('data', check));
    run.child.stdout.on('data', check);
    run.exited.then((code) => reject(new Error(`Gatehouse exited with code ${code}:\n${run.output}`)));
  });
}

/**
 * The production build on a loopback port. `database` is `embedded` or `postgres` for a new one, which `close` drops,
 * or another app's `database` to share it. `env` adds settings, and `installed` runs another copy.
 */
export async function startApp({ database: given = 'embedded', env: extra = {}, installed = BUILT } = {}) {
  const database = typeof given === 'string' ? await createDatabase(given) : given;
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...database.env,
    PORT: String(port),
    ...(database.env.DATABASE_URL && { GATEHOUSE_SECRET: SECRET }),
    GATEHOUSE_OPERATOR_TOKEN: OPERATOR_TOKEN,
    GATEHOUSE_EGRESS_ALLOW: '127.0.0.1',
    ...extra,
  };
  const runs = [];
  const app = {
    url,
    env,
    database,
    operator: apiClient(`${url}/api/v1`, OPERATOR_TOKEN),
    /** All that it has printed, over every start. */
    output: () => runs.map((run) => run.output).join(''),
    /** The link that the latest start printed, if nobody had set Gatehouse up. */
    setupLink: () => runs.at(-1).output.match(/http\S+\/setup\S+/)?.[0],
    pid: () => runs.at(-1).child.pid,
    signal: (signal) => runs.at(-1).child.kill(signal),
    async start() {
      runs.push(launch([], env, installed));
      await untilReady(runs.at(-1));
    },
    /** Resolves to the exit code. */
    stop(signal = 'SIGTERM') {
      app.signal(signal);
      return runs.at(-1).exited;
    },
    async restart(signal = 'SIGTERM') {
      await app.stop(signal);
      await app.start();
    },
    async close() {
      await app.stop('SIGKILL');
      if (database !== given) await database.drop();
    },
  };
  await app.start().catch(async (error) => {
    await app.close();
    throw error;
  });
  return app;
}
