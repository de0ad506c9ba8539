import { createGroup, NewGroup } from '@/lib/host/groups/create';
import { listGroups } from '@/lib/host/groups/list';
import { addMember, NewMember } from '@/lib/host/members/add';
import { changeMember, MemberChange } from '@/lib/host/members/change';
import { createLink } from '@/lib/host/members/create-link';
import { getMember, listMembers, MemberQuery } from '@/lib/host/members/list';
import { PageQuery } from '@/lib/host/paging';
import { orgRoute, type Route } from '../../_http/route';

export const memberRoutes: Route[] = [
  orgRoute({
    method: 'GET',
    path: 'members',
    summary: 'List members',
    needs: 'console:read',
    query: MemberQuery,
    handle: ({ actor, query }) => listMembers(actor, query),
  }),
  orgRoute({
    method: 'POST',
    path: 'members',
    summary: 'Invite a member',
    needs: 'console:write',
    body: NewMember,
    status: 201,
    handle: ({ actor, body }) => addMember(actor, body),
  }),
  orgRoute({
    method: 'GET',
    path: 'members/{id}',
    summary: 'Read a member',
    needs: 'console:read',
    handle: ({ actor, params }) => getMember(actor, params.id),
  }),
  orgRoute({
    method: 'PATCH',
    path: 'members/{id}',
    summary: 'Change a member’s name, address, role or groups',
    needs: 'console:write',
    body: MemberChange,
    handle: ({ actor, params, body }) => changeMember(actor, params.id, body),
  }),
  orgRoute({
    method: 'POST',
    path: 'members/{id}/link',
    summary: 'Make an invitation or reset link, which replaces any earlier one',
    needs: 'console:write',
    status: 201,
    handle: ({ actor, params }) => createLink(actor, params.id),
  }),
  orgRoute({
    method: 'GET',
    path: 'groups',
    summary: 'List groups',
    needs: 'console:read',
    query: PageQuery,
    handle: ({ actor, query }) => listGroups(actor, query),
  }),
  orgRoute({
    method: 'POST',
    path: 'groups',
    summary: 'Create a group',
    needs: 'console:write',
    body: NewGroup,
    status: 201,
    handle: ({ actor, body }) => createGroup(actor, body),
  }),
];
