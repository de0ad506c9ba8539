import { jsonResponse } from '../../v1/_http/respond';

export const dynamic = 'force-dynamic';

/** Liveness: whether the process answers at all. A restart would not mend the database, so it is not asked. */
export function GET(): Response {
  return jsonResponse({ status: 'alive' }, 200);
}
