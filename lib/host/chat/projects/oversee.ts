import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { inOrg, only, type Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { projects } from '@/db/schema/projects';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { IdPageQuery, oldestFirst, type Page } from '@/lib/host/base/paging';
import { record } from '@/lib/host/base/record/record';
import { conflict, parse } from '@/lib/platform/errors';
import { lockProject, type Project } from './access';
import { recorded } from './edit';

// The console's side. It sees the projects that are shared, and never a private one or any project's files.

export type SharedProject = Pick<
  Project,
  'id' | 'name' | 'instructions' | 'starters' | 'groups' | 'published' | 'version'
> & {
  owner: string;
};

export const Publication = z.strictObject({
  published: z.boolean(),
  version: z.int32().describe('The version that you have read.'),
});

const isShared = sql`cardinality(${projects.groups}) > 0`;

export async function listSharedProjects(actor: Actor, query: unknown): Promise<Page<SharedProject>> {
  authorise(actor, 'console:read');
  const page = parse(IdPageQuery, query);
  const { id, name, instructions, starters, groups, published, version } = projects;
  return inOrg(actor.orgId, (tx) =>
    oldestFirst(
      tx
        .select({ id, name, instructions, starters, groups, published, version, owner: members.email })
        .from(projects)
        .innerJoin(members, eq(members.id, projects.memberId)),
      id,
      page,
      isShared,
    ),
  );
}

async function update(tx: Tx, before: Project, changes: Partial<Project>): Promise<{ before: object; after: object }> {
  const after = only(await tx.update(projects).set(changes).where(eq(projects.id, before.id)).returning());
  return { before: recorded(before), after: recorded(after) };
}

/** Published instructions and starters do not expose a chat. A change to them by a member ends that. */
export async function publishProject(actor: Actor, id: string, input: unknown): Promise<void> {
  authorise(actor, 'console:write');
  const { published, version } = parse(Publication, input);
  await inOrg(actor.orgId, async (tx) => {
    const project = await lockProject(tx, id, isShared);
    if (published && version !== project.version)
      throw conflict('project_changed', 'Its owner has changed this project since you opened it. Read it again.');
    const payload = await update(tx, project, { published });
    await record(tx, {
      type: published ? 'project.published' : 'project.unpublished',
      actor,
      subject: project.id,
      payload,
    });
  });
}

/** Leaves the project to its owner alone. */
export async function unshareProject(actor: Actor, id: string): Promise<void> {
  authorise(actor, 'console:write');
  await inOrg(actor.orgId, async (tx) => {
    const project = await lockProject(tx, id, isShared);
    const payload = { ...(await update(tx, project, { groups: [], published: false })), changed: ['groups'] };
    await record(tx, { type: 'project.changed', actor, subject: project.id, payload });
  });
}
