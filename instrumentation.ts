import type { Instrumentation } from 'next';

/** Puts a page's failure in the JSON log, under its request id. The path may hold a token, so the route stands in. */
export const onRequestError: Instrumentation.onRequestError = async (err, _request, { routePath }) => {
  if (process.env.NEXT_RUNTIME !== 'nodejs') return;
  const { log } = await import('@/lib/platform/log');
  log.error({ err, route: routePath }, 'page failed');
};
