import { AsyncLocalStorage } from 'node:async_hooks';
import { pino } from 'pino';
import { logLevel } from './settings';
import { shared } from './shared';

/** Database and provider errors carry the query's values or the request's body, so only their cause is logged. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const cause = 'query' in error && error.cause instanceof Error ? error.cause : error;
  const stack = error.stack?.split('\n').filter((line) => line.startsWith('    at '));
  return { type: cause.name, code: 'code' in cause ? cause.code : undefined, message: cause.message, stack };
}

const fields = shared('log-fields', () => new AsyncLocalStorage<Record<string, string>>());

/** JSON logs. Log ids and codes, never content or secrets. An error goes in `err`. */
export const log = shared('log', () =>
  pino({
    level: logLevel(),
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
    mixin: () => ({ ...fields.getStore() }),
  }),
);

/** Adds ids to every line that `work`, and whatever it starts, logs. */
export function withLogFields<T>(ids: Record<string, string>, work: () => T): T {
  return fields.run({ ...fields.getStore(), ...ids }, work);
}
