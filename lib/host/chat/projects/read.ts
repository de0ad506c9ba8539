import { eq, sql } from 'drizzle-orm';
import { inOrg, only, type Tx } from '@/db/in-org';
import { members } from '@/db/schema/accounts';
import { projects } from '@/db/schema/projects';
import { type Actor, authorise } from '@/lib/host/base/access/actor';
import { loadStanding } from '@/lib/host/base/access/standing';
import { IdPageQuery, oldestFirst, type Page } from '@/lib/host/base/paging';
import { rulesFor } from '@/lib/host/gate/rules';
import { parse } from '@/lib/platform/errors';
import { type Project, type SetUp, usableBy, usableProject, usableSetUp } from './access';
import { filesOf, type ProjectFile } from './files';

/** `owner` is an email address. */
export type ProjectSummary = Pick<Project, 'id' | 'name' | 'groups' | 'published'> & { owner: string; own: boolean };

export type ProjectView = ProjectSummary &
  Pick<Project, 'instructions' | 'starters' | 'model' | 'servers' | 'version'> &
  SetUp & { attachments: ProjectFile[] };

export async function viewOf(tx: Tx, actor: Actor, project: Project): Promise<ProjectView> {
  const { orgId: _orgId, updatedAt: _updatedAt, memberId, ...fields } = project;
  const rules = await rulesFor(tx, await loadStanding(tx, actor.memberId));
  const { owner } = only(await tx.select({ owner: members.email }).from(members).where(eq(members.id, memberId)));
  return {
    ...fields,
    owner,
    own: memberId === actor.memberId,
    attachments: await filesOf(tx, project.id),
    ...(await usableSetUp(tx, rules, project)),
  };
}

export async function getProject(actor: Actor, id: string): Promise<ProjectView> {
  authorise(actor, 'chat');
  return inOrg(actor.orgId, async (tx) => viewOf(tx, actor, await usableProject(tx, actor, id)));
}

/** The person's own projects, and those of their groups. */
export async function listProjects(actor: Actor, query: unknown): Promise<Page<ProjectSummary>> {
  authorise(actor, 'chat');
  const page = parse(IdPageQuery, query);
  const { id, name, groups, published, memberId } = projects;
  return inOrg(actor.orgId, (tx) =>
    oldestFirst(
      tx
        .select({
          id,
          name,
          groups,
          published,
          owner: members.email,
          own: sql<boolean>`${eq(memberId, actor.memberId)}`,
        })
        .from(projects)
        .innerJoin(members, eq(members.id, memberId)),
      id,
      page,
      usableBy(actor),
    ),
  );
}
