import type { Route } from '../_http/route';

export const modelRoutes: Route[] = [];
