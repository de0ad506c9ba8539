import { ArrowUpRight } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useRef } from 'react';
import { ButtonLink } from '@/app/_components/button';
import { Logo } from '@/app/_components/logo';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { api } from '@/app/_lib/api';
import { mayHaveArrived, sendOnce } from '@/app/_lib/send-once';
import { useStored } from '@/app/_lib/use-stored';
import { useSubmit } from '@/app/_lib/use-submit';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ConversationView } from '@/lib/host/chat/conversations/views';
import { Composer } from '../_composer/composer';
import type { Outgoing } from '../_state/chat-actions';
import { conversationsChanged } from '../_state/use-conversations';
import { useDraft } from '../_state/use-draft';
import { type Choices, stillChoosable, useModels } from '../_state/use-offer';
import { ModelNotices, NotSent } from './model-notices';
import { OfferProvider } from './offer-provider';
import { ProjectLacks, ProjectLine, useProject } from './project-line';
import { RestrictedWarning } from './restricted-warning';
import { TopBar } from './top-bar';
import { UnavailableServers } from './unavailable-servers';

const DEFAULTS: Choices = { model: null, servers: null };

function NoModel(): ReactNode {
  const { can, href } = useViewer();
  const admin = can('console:write');
  return (
    <Notice
      tone="warn"
      title="There is no model to chat with yet"
      action={
        admin && (
          <ButtonLink size="sm" href={href('admin/models')}>
            Add a model
          </ButtonLink>
        )
      }
    >
      {admin
        ? 'Add one, or try the sample from the console.'
        : 'Ask an admin to add one, or to give your group access.'}
    </Notice>
  );
}

export function NewChat(): ReactNode {
  const { href } = useViewer();
  const projectId = useSearchParams().get('project');
  const { project, isGone } = useProject(projectId);
  const draftId = projectId ? `new:${projectId}` : 'new';
  const defaults = project?.choice ?? DEFAULTS;
  const models = useModels();
  // The message goes to the model that the header names, even if the default has just changed.
  const shownDefault = models.data?.items.find(({ isDefault }) => isDefault)?.name;
  const { moveTo } = useDraft(draftId);
  const [chosen, changeChosen] = useStored<Choices>(`${draftId}-choices`);
  const choices = chosen ?? defaults;
  const choose = (changes: Partial<Choices>): void =>
    changeChosen((before) => ({ ...defaults, ...before, ...changes }));
  const started = useRef('');

  async function start(message: Outgoing): Promise<void> {
    // A server that was chosen some time ago may have gone since.
    const servers = choices.servers && (await stillChoosable(choices.servers));
    // Until a project has loaded, nothing is chosen here, and the host takes the project's own model and servers.
    const known = !projectId || project || chosen;
    const present = { project: projectId, ...(known && { model: choices.model ?? shownDefault, servers }) };
    async function send(headers: Record<string, string>, isRepeat: boolean, choice?: object): Promise<string> {
      const { id } = await api.post<ConversationView>('conversations', choice, { headers });
      await api.post(`conversations/${id}/messages`, message, { headers }).catch((error: unknown) => {
        // A refusal leaves no empty chat behind.
        if (isRepeat || mayHaveArrived(error)) conversationsChanged();
        else api.delete(`conversations/${id}`).catch(conversationsChanged);
        throw error;
      });
      return id;
    }
    // What the person left to the defaults may have changed since the first try, or not have loaded. It is still a repeat.
    started.current = await sendOnce(draftId, [chosen, message], send, present);
  }

  function open(): void {
    moveTo(started.current);
    changeChosen(() => null);
    if (location.pathname === href('chat')) history.pushState(null, '', href(`chat/${started.current}`));
    conversationsChanged();
  }

  const usual = models.data?.items.find(({ name }) => name === choices.model)?.starters ?? models.data?.starters;
  const starters = projectId ? project?.starters : usual;
  const starter = useSubmit((text: string) =>
    start({ text, attachments: [], resources: [], typed: !projectId }).then(open),
  );

  return (
    <OfferProvider model={choices.model}>
      <TopBar title="New chat" model={choices.model} onModel={(model) => choose({ model })} />
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div className="mx-auto flex w-full max-w-3xl flex-1 flex-col gap-2 px-4 pb-4 md:pt-[20dvh]">
          <div className="flex flex-col items-center justify-center gap-4 py-6 max-md:flex-1">
            <Logo className="size-9" />
            <h2 className="text-center text-2xl font-semibold tracking-tight wrap-anywhere">
              {project?.name ?? 'What are you working on?'}
            </h2>
          </div>
          <ProblemNotice problem={models.problem} />
          <NotSent problem={starter.problem} model={choices.model} />
          {models.data?.items.length === 0 && <NoModel />}
          {isGone && (
            <Notice tone="warn">
              This project was deleted, or is not shared with you. Start a new chat outside it.
            </Notice>
          )}
          {project && <ProjectLacks project={project} />}
          {project && <ProjectLine id={project.id} />}
          <ModelNotices model={choices.model} />
          <UnavailableServers chosen={choices.servers} />
          <Composer draftId={draftId} status="idle" choices={choices} onChoose={choose} onSend={start} onSent={open} />
          <RestrictedWarning chosen={choices.servers} />
          <ul aria-label="Suggested prompts" className="mt-2 divide-y px-1 empty:hidden">
            {[...new Set(starters)].map((text) => (
              <li key={text} className="py-0.5">
                <button
                  type="button"
                  onClick={() => starter.run(text)}
                  className="flex w-full items-center justify-between gap-3 rounded-lg px-3 py-2 text-start text-muted hover:bg-subtle hover:text-ink"
                >
                  <span dir="auto" className="line-clamp-2">
                    {text}
                  </span>
                  <ArrowUpRight />
                </button>
              </li>
            ))}
          </ul>
        </div>
      </div>
    </OfferProvider>
  );
}
