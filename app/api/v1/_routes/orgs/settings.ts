import { changeSettings, getSettings, SettingsChange } from '@/lib/host/orgs/settings';
import { orgRoute, type Route } from '../../_http/route';

export const settingsRoutes: Route[] = [
  orgRoute({
    method: 'GET',
    path: 'settings',
    summary: 'Read the organisation’s settings',
    needs: 'console:read',
    handle: ({ actor }) => getSettings(actor),
  }),
  orgRoute({
    method: 'PATCH',
    path: 'settings',
    summary: 'Change the name, the approval expiry or the maximum session age',
    needs: 'console:write',
    body: SettingsChange,
    handle: ({ actor, body }) => changeSettings(actor, body),
  }),
];
