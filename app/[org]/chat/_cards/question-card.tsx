import { ExternalLink, MessageCircleQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ActionButton } from '@/app/_components/action-button';
import { buttonClass } from '@/app/_components/button';
import { Notice } from '@/app/_components/notice';
import { Time } from '@/app/_components/time';
import { attempt } from '@/app/_components/toast';
import { VisibleText } from '@/app/_components/visible-text';
import type { PendingView, Question } from '@/lib/host/chat/conversations/views';
import { formatNumber } from '@/lib/platform/words';
import { ApproveButton } from './approve-button';
import { CardFrame } from './card-frame';
import { FormQuestion } from './form-question';
import { Quote } from './quote';
import { answerInput, Refusals } from './refusals';

type Props<Mode> = { id: string; question: Extract<Question, { mode: Mode }> };

function UrlQuestion({ id, question }: Props<'url'>): ReactNode {
  const [opened, setOpened] = useState(false);
  const url = URL.canParse(question.url) ? new URL(question.url) : null;
  const web = url && ['https:', 'http:'].includes(url.protocol) ? url : null;
  return (
    <>
      <Quote by="Written by the server" text={question.message} />
      <div dir="ltr" className="rounded-lg border bg-surface px-3 py-2 wrap-anywhere">
        <p className="font-semibold">{web?.host ?? 'Not a web address, so it cannot be opened'}</p>
        <p className="font-mono text-xs text-muted">
          <VisibleText text={web?.href ?? question.url} />
        </p>
      </div>
      {web?.hostname.includes('xn--') && (
        <Notice tone="warn">This address uses characters that can imitate another site’s name.</Notice>
      )}
      {web?.protocol === 'http:' && (
        <Notice tone="warn">What you enter on this page is not encrypted on its way.</Notice>
      )}
      <p className="text-xs text-muted">
        The page opens in a new tab, and Gatehouse sees nothing of it. Come back and continue when you have finished
        there.
      </p>
      <div className="flex flex-wrap gap-2">
        {web && (
          <>
            <a
              href={web.href}
              target="_blank"
              rel="noopener noreferrer"
              onClick={() => setOpened(true)}
              className={buttonClass({ variant: opened ? 'secondary' : 'primary' })}
            >
              <ExternalLink />
              Open the page
            </a>
            <ActionButton variant={opened ? 'primary' : 'secondary'} action={() => answerInput(id, 'accept')}>
              Continue
            </ActionButton>
          </>
        )}
        <Refusals id={id} />
      </div>
    </>
  );
}

function SamplingQuestion({
  id,
  server,
  question: { system, messages, maxTokens, answer },
}: Props<'sampling'> & { server: string }): ReactNode {
  return (
    <>
      {system && <Quote by="The server’s instructions" text={system} />}
      {messages.map(({ role, text }, index) => (
        <Quote
          key={index}
          by={role === 'user' ? 'The server’s prompt' : 'Written by the server, in the model’s voice'}
          text={text}
        />
      ))}
      {answer === null ? (
        <p className="text-xs text-muted">
          The model gets only this: not your chat, and no tools. It may write up to {formatNumber(maxTokens)} tokens,
          from your budget. You see the answer before {server} does.
        </p>
      ) : (
        <Quote by="The model’s answer" text={answer} />
      )}
      <div className="flex flex-wrap gap-2">
        <ApproveButton subject={id} variant="primary" onApprove={() => attempt(() => answerInput(id, 'accept'))}>
          {answer === null ? 'Ask the model' : `Send to ${server}`}
        </ApproveButton>
        <Refusals id={id} />
      </div>
    </>
  );
}

const asks = { form: 'has a question', url: 'wants you to open a page', sampling: 'wants to use the model' };

export function QuestionCard({ pending }: { pending: Extract<PendingView, { kind: 'input' }> }): ReactNode {
  const { id, serverName: server, question, expiresAt, held } = pending;
  return (
    <CardFrame
      look="question"
      icon={MessageCircleQuestion}
      title={`${server} ${asks[question.mode]}`}
      aside={
        !held && (
          <span className="text-muted">
            Expires <Time value={expiresAt} />
          </span>
        )
      }
    >
      <div className="flex flex-col gap-3 px-4 pt-1 pb-4">
        {held && (
          <p className="text-xs text-warn">
            Answer soon: this server may stop waiting at any time, often after a minute.
          </p>
        )}
        {question.mode === 'form' && <FormQuestion pending={pending} question={question} />}
        {question.mode === 'url' && <UrlQuestion id={id} question={question} />}
        {question.mode === 'sampling' && <SamplingQuestion id={id} server={server} question={question} />}
      </div>
    </CardFrame>
  );
}
