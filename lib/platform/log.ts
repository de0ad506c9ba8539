import { pino } from 'pino';
import { shared } from './shared';

/** Database and provider errors carry the query's values or the request's body, so only their cause is logged. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const cause = 'query' in error && error.cause instanceof Error ? error.cause : error;
  const stack = error.stack?.split('\n').filter((line) => line.startsWith('    at '));
  return { type: cause.name, code: 'code' in cause ? cause.code : undefined, message: cause.message, stack };
}

/** JSON logs. Log ids and codes, never content or secrets. An error goes in `err`. */
export const log = shared('log', () =>
  pino({ level: process.env.GATEHOUSE_LOG_LEVEL ?? 'info', serializers: { err: describeError } }),
);
