import { Folder } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
import type { ApiProblem } from '@/app/_lib/api';
import { useApi } from '@/app/_lib/use-api';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ProjectView } from '@/lib/host/chat/projects/read';
import { allOf } from '@/lib/platform/words';

type Found = { project: ProjectView | undefined; problem: ApiProblem | undefined; isGone: boolean };

/** `isGone` if it was deleted, or closed to this member. */
export function useProject(id: string | null): Found {
  const { data, problem } = useApi<ProjectView>(id && `projects/${encodeURIComponent(id)}`, {
    refreshInterval: 15_000,
    dedupingInterval: 1000,
  });
  const isGone = problem?.status === 404;
  return { project: isGone ? undefined : data, problem, isGone };
}

export function ProjectLacks({ project: { lacks } }: { project: ProjectView }): ReactNode {
  if (lacks.servers.length === 0 && !lacks.model) return null;
  return (
    <Notice tone="warn" title="You cannot use all of this project">
      {lacks.servers.length > 0 && `Your chats in it go without ${allOf(lacks.servers)}. `}
      {lacks.model && `They start with your default model, and not ${lacks.model}. `}
      Ask an admin if you need more.
    </Notice>
  );
}

/** Above the message box: the chat's project, and whose words the model is following. */
export function ProjectLine({ id }: { id: string | null }): ReactNode {
  const { href } = useViewer();
  const { project, isGone } = useProject(id);
  if (!project && !isGone) return null;
  return (
    <p className="flex items-start gap-1.5 px-2 text-xs text-muted">
      <Folder className="mt-px size-3.5" />
      {project ? (
        <span className="min-w-0 wrap-anywhere">
          <Link href={href(`projects/${project.id}`)} className="link">
            {project.name}
          </Link>
          {project.instructions &&
            !project.own &&
            !project.published &&
            ` has instructions by ${project.owner}, so more calls ask first.`}
        </span>
      ) : (
        'This chat’s project was deleted, or is no longer shared with you. The chat goes on without it.'
      )}
    </p>
  );
}
