import { z } from 'zod';
import { inOrg } from '@/db/in-org';
import { type Actor, authorise } from '@/lib/host/access/actor';
import { type Page, PageQuery, pageOf } from '@/lib/host/paging';
import { invalid, parse } from '@/lib/platform/errors';
import { Filters } from './filters';
import { findEvents, type Position } from './query';
import { type EventView, viewsOf } from './view';

export const EventQuery = Filters.safeExtend(PageQuery.shape);

const Cursor = z.tuple([z.iso.datetime(), z.guid()]);

export async function listEvents(actor: Actor, input: unknown): Promise<Page<EventView>> {
  authorise(actor, 'console:read');
  const { cursor, limit, ...filters } = parse(EventQuery, input);
  const before = cursor ? positionOf(cursor) : null;
  const views = await inOrg(actor.orgId, async (tx) => viewsOf(tx, await findEvents(tx, filters, before, limit + 1)));
  return pageOf(views, limit, ({ at, id }) => `${at}_${id}`);
}

function positionOf(cursor: string): Position {
  const { data } = Cursor.safeParse(cursor.split('_'));
  if (!data) throw invalid('invalid_cursor', 'This cursor is not one that the list gave. Start again without it.');
  return { at: data[0], id: data[1] };
}
