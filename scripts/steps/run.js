import { spawnSync } from 'node:child_process';
import { delimiter, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

/** Progress goes to standard error, so that a command's own output can be piped. */
export function say(message) {
  console.error(message);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a program in the checkout, with the installed tools on its PATH, and says whether it succeeded. */
export function succeeds(program, args, { env, ...options } = {}) {
  const PATH = [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const { status } = spawnSync(program, args, {
    cwd: root,
    stdio: 'inherit',
    shell: process.platform === 'win32',
    env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: '1', ...env },
    ...options,
  });
  return status === 0;
}

export function run(program, args, options) {
  if (!succeeds(program, args, options)) fail(`Stopped, because \`${[program, ...args].join(' ')}\` failed.`);
}

export const TO_STDERR = { stdio: ['ignore', 2, 2] };
