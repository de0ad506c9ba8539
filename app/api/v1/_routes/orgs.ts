import type { Route } from '../_http/route';
import { accountRoutes } from './orgs/account';
import { memberRoutes } from './orgs/members';
import { operatorRoutes } from './orgs/operator';
import { settingsRoutes } from './orgs/settings';

export const orgRoutes: Route[] = [...operatorRoutes, ...settingsRoutes, ...memberRoutes, ...accountRoutes];
