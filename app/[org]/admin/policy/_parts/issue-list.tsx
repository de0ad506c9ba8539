import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
import type { Issue } from '@/lib/host/policy/issues';

type Props = { tone: 'danger' | 'warn'; title: string; issues: Issue[]; onLine?: (line: number) => void };

const SHOWN = 30;

export function IssueList({ tone, title, issues, onLine }: Props): ReactNode {
  if (issues.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      <ul className="mt-1 list-disc space-y-1 ps-4">
        {issues.slice(0, SHOWN).map(({ path, message, line }) => (
          <li key={`${path} ${message}`}>
            {onLine && line !== undefined && (
              <button type="button" className="link me-1.5" onClick={() => onLine(line)}>
                Line {line}
              </button>
            )}
            {message}
          </li>
        ))}
        {issues.length > SHOWN && <li>And {issues.length - SHOWN} more.</li>}
      </ul>
    </Notice>
  );
}
