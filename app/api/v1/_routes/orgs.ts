import { createOrg, NewOrg } from '@/lib/host/orgs/create';
import { operatorRoute, type Route } from '../_http/route';

export const orgRoutes: Route[] = [
  operatorRoute({
    method: 'POST',
    path: 'orgs',
    summary: 'Create an organisation',
    body: NewOrg,
    status: 201,
    handle: ({ body }) => createOrg(body),
  }),
];
