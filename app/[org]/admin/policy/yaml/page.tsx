'use client';

import clsx from 'clsx';
import { type ReactNode, useRef } from 'react';
import { Section } from '@/app/_components/card';
import { Code } from '@/app/_components/code';
import { CopyButton } from '@/app/_components/copy';
import { Notice } from '@/app/_components/notice';
import { ProblemNotice } from '@/app/_components/problem-notice';
import { useViewer } from '@/app/_lib/use-viewer';
import type { Check } from '@/lib/host/admin/policies/check';
import { plural } from '@/lib/platform/words';
import { useDraft, useDraftText } from '../_draft/context';
import { IssueList } from '../_parts/issue-list';
import { useAnswer } from '../_parts/use-answer';

export default function YamlPage(): ReactNode {
  const { errors: unreadable, setText } = useDraft();
  const { can } = useViewer();
  const text = useDraftText();
  const editor = useRef<HTMLTextAreaElement>(null);
  const check = useAnswer<Check>('policy/check', unreadable.length > 0 ? null : text);
  const checked = unreadable.length > 0 ? undefined : check.data;
  const errors = checked?.errors ?? unreadable;
  const lines = text.split('\n');

  function select(line: number): void {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    editor.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    editor.current?.focus({ preventScroll: true });
    document.getElementById(`line-${line}`)?.scrollIntoView({ block: 'center' });
  }

  return (
    <Section
      title="YAML"
      description={
        <>
          The same draft as the forms, comments kept. To keep it in a repository, use <Code>gatehouse policy pull</Code>{' '}
          and the{' '}
          <a href="/api/v1/policy.schema.json" className="link">
            JSON Schema
          </a>
          .
        </>
      }
      actions={<CopyButton text={text} />}
    >
      <div className="max-h-[56dvh] overflow-y-auto rounded-lg border border-line-strong bg-surface font-mono text-xs leading-5 focus-within:border-accent-ink">
        <div className="flex">
          <div aria-hidden className="shrink-0 border-e bg-subtle py-2 text-end text-muted select-none">
            {Array.from({ length: lines.length }, (_, index) => index + 1).map((line) => (
              <div
                key={line}
                id={`line-${line}`}
                className={clsx(
                  'min-w-10 px-2',
                  errors.some((error) => error.line === line) && 'bg-danger-soft font-bold text-danger',
                )}
              >
                {line}
              </div>
            ))}
          </div>
          <textarea
            ref={editor}
            aria-label="Policy as YAML"
            aria-invalid={errors.length > 0}
            readOnly={!can('console:write')}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            rows={Math.max(lines.length + 1, 12)}
            value={text}
            onChange={({ target }) => setText(target.value)}
            className="min-w-0 flex-1 resize-none overflow-y-hidden px-3 py-2 outline-none"
          />
        </div>
      </div>
      <ProblemNotice problem={unreadable.length > 0 ? undefined : check.problem} onRetry={check.reload} />
      <IssueList tone="danger" title={plural(errors.length, 'mistake')} issues={errors} onLine={select} />
      {checked && (
        <IssueList
          tone="warn"
          title={plural(checked.warnings.length, 'warning')}
          issues={checked.warnings}
          onLine={select}
        />
      )}
      {checked?.publishable && (
        <Notice tone="ok">
          No mistakes.
          {checked.tests.length > 0 && ` Saved tests: ${checked.tests.length} of ${checked.tests.length} pass.`}
        </Notice>
      )}
    </Section>
  );
}
