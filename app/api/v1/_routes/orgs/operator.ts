import { createOrg, NewOrg } from '@/lib/host/orgs/create';
import { completeSetup, Setup } from '@/lib/host/orgs/setup';
import { authenticateOperator as operatorOf } from '../../_http/authenticate';
import { operatorRoute, publicRoute, type Route } from '../../_http/route';

export const operatorRoutes: Route[] = [
  publicRoute({
    method: 'POST',
    path: 'setup',
    summary: 'Create the first organisation and the operator, with the token of the setup link',
    body: Setup,
    status: 201,
    handle: ({ body }) => completeSetup(body),
  }),
  operatorRoute({
    method: 'POST',
    path: 'orgs',
    summary: 'Create an organisation',
    body: NewOrg,
    status: 201,
    handle: async ({ request, body }) => createOrg(await operatorOf(request), body),
  }),
];
