import { MessageSquareOff } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { ButtonLink, Spinner } from '@/app/_components/button';
import { EmptyState, Loading } from '@/app/_components/loaded';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { attempt } from '@/app/_components/toast';
import { api, asProblem } from '@/app/_lib/api';
import { sendOnce } from '@/app/_lib/send-once';
import { refresh } from '@/app/_lib/use-api';
import { useStored } from '@/app/_lib/use-stored';
import { useViewer } from '@/app/_lib/use-viewer';
import type { ConversationView, MessageView } from '@/lib/host/chat/conversations/views';
import { Composer } from '../_composer/composer';
import { ShownContext } from '../_data/shown-context';
import { ConversationMenu } from '../_list/conversation-menu';
import { type ChatActions, ChatActionsContext, type Editing, focusComposer } from '../_state/chat-actions';
import { useConversation } from '../_state/use-conversation';
import { conversationsChanged, titleOf, useConversations } from '../_state/use-conversations';
import { type Choices, stillChoosable } from '../_state/use-offer';
import { useSearchHit } from '../_state/use-search-hit';
import { holdsCall } from '../_transcript/groups';
import { Transcript, type TranscriptHandle } from '../_transcript/transcript';
import { Announcer } from './announcer';
import { ModelNotices } from './model-notices';
import { OfferProvider } from './offer-provider';
import { ProjectLine } from './project-line';
import { QuarantineNotice } from './quarantine-notice';
import { RestrictedWarning } from './restricted-warning';
import { SourcesStrip } from './sources-strip';
import { TopBar } from './top-bar';
import { UnavailableServers } from './unavailable-servers';

const isOwn = ({ role }: MessageView): boolean => role === 'user';

function serversIn(conversation: ConversationView | null): string[] {
  const { messages = [], servers } = conversation ?? {};
  const called = messages.flatMap(({ parts }) => parts.flatMap((part) => (part.type === 'call' && part.server) || []));
  return [...called, ...(servers ?? [])];
}

function Gone(): ReactNode {
  const { href } = useViewer();
  return (
    <EmptyState
      icon={MessageSquareOff}
      title="There is no such chat"
      action={<ButtonLink href={href('chat')}>Start a new chat</ButtonLink>}
    >
      It may have been deleted. A chat can be opened only by the person who wrote it, or through a share of theirs.
    </EmptyState>
  );
}

export function Conversation({ id }: { id: string }): ReactNode {
  const { live, problem, reconnecting, change } = useConversation(id);
  const [editing, edit] = useState<Editing | null>(null);
  const transcript = useRef<TranscriptHandle>(null);
  const messages = useRef<MessageView[]>([]);
  messages.current = live?.messages ?? [];
  // By the first message of a branch that was left, the message on which it then ended.
  const [ends, changeEnds] = useStored<Record<string, string>>(`branches:${id}`);
  const path = `conversations/${id}`;
  const { status = 'idle', sources, servers = null } = live ?? {};
  // The first answer settles the model, and can come after the snapshot.
  const model = live?.model ?? live?.currentModel ?? live?.messages.findLast((each) => each.model)?.model ?? null;
  // Titles are written, and chats renamed, outside the conversation's events.
  const summary = useConversations().data?.find((item) => item.id === id) ?? live;

  useEffect(() => {
    conversationsChanged();
    if (status === 'idle') void refresh('my/');
  }, [status]);

  const actions = useMemo((): ChatActions => {
    const leave = (messageId: string | undefined): void => {
      const end = messages.current.at(-1)?.id;
      if (messageId && end) changeEnds((before) => ({ ...before, [messageId]: end }));
    };
    return {
      conversationId: id,
      send: async (message) => {
        leave(message.replaces);
        await sendOnce(id, message, (headers) => api.post(`${path}/messages`, message, { headers }));
        transcript.current?.toEnd();
      },
      regenerate: async (messageId) => {
        leave(messageId);
        await api.post(`${path}/regenerate`, { messageId });
        transcript.current?.toEnd();
        focusComposer();
      },
      switchBranch: async (to, from) => {
        leave(from);
        change(await api.patch<ConversationView>(path, { branch: ends?.[to] ?? to }));
      },
      retryBefore: (source, callId) => {
        const from = messages.current
          .slice(0, messages.current.findIndex((message) => holdsCall(message, callId)) + 1)
          .findLast(isOwn);
        if (from) edit({ replaces: source.quarantinedFrom ?? source.messageId, from, before: source.server });
      },
      edit,
      editing,
      running: status === 'running',
      idle: status === 'idle',
      sources: sources ?? [],
    };
  }, [id, path, change, editing, status, sources, ends, changeEnds]);

  useSearchHit(live, {
    switchBranch: actions.switchBranch,
    show: (message) => transcript.current?.showMessage(message),
  });

  async function choose(choices: Partial<Choices>): Promise<void> {
    const chosen = await api.patch<ConversationView>(path, choices).catch(async (error: unknown) => {
      // A server may have gone since the list of switches was last read.
      if (!choices.servers || asProblem(error).code !== 'unknown_server') throw error;
      return api.patch<ConversationView>(path, { ...choices, servers: await stillChoosable(choices.servers) });
    });
    change({ model: chosen.model, servers: chosen.servers });
  }

  function editLast(): void {
    const from = messages.current.findLast(isOwn);
    if (from) edit({ replaces: from.id, from });
  }

  function stop(): void {
    focusComposer();
    void attempt(() => api.post(`${path}/stop`));
  }

  const shown = useMemo(() => ({ path, messages: live?.messages ?? [] }), [path, live?.messages]);
  const gone = problem?.status === 404;
  const menu = summary && !gone && <ConversationMenu conversation={summary} label="Chat options" onChange={change} />;
  return (
    <OfferProvider model={model} known={serversIn(live)}>
      <TopBar
        title={summary ? titleOf(summary) : 'Chat'}
        model={live ? model : undefined}
        onModel={(chosen) => choose({ model: chosen })}
        menu={menu}
      />
      {live && !gone ? (
        <ChatActionsContext value={actions}>
          <ShownContext value={shown}>
            <Transcript ref={transcript} live={live} />
          </ShownContext>
          <Announcer live={live} />
        </ChatActionsContext>
      ) : (
        <div className="mx-auto w-full max-w-3xl flex-1 px-4 py-6">{gone ? <Gone /> : !problem && <Loading />}</div>
      )}
      {!gone && (
        <div className="mx-auto flex w-full max-w-3xl flex-col gap-2 px-3 pt-2 pb-3 md:px-4 md:pb-4">
          <ProblemNotice problem={problem} />
          {reconnecting && !problem && (
            <p role="status" className="flex items-center gap-1.5 px-2 text-xs text-warn">
              <Spinner className="size-3" />
              Reconnecting. Nothing is lost meanwhile.
            </p>
          )}
          <QuarantineNotice actions={actions} messages={shown.messages} />
          <ModelNotices model={model} />
          <UnavailableServers chosen={servers} />
          <ProjectLine id={live?.project ?? null} />
          <SourcesStrip sources={actions.sources} />
          <Composer
            draftId={id}
            status={status}
            choices={{ model, servers }}
            onChoose={choose}
            onSend={actions.send}
            onStop={stop}
            onEditLast={editLast}
          />
          <RestrictedWarning chosen={servers} sources={sources} />
        </div>
      )}
    </OfferProvider>
  );
}
