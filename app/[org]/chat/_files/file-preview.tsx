import type { ReactNode } from 'react';
import { CodeBlock } from '@/app/_components/code';
import { Notice } from '@/app/_components/notice';
import { withoutAdminHints } from '@/app/_lib/screen-words';
import type { Preview } from '@/lib/host/chat/files/preview';
import { formatNumber, plural } from '@/lib/platform/words';

const Part = ({ title, children }: { title: string; children: ReactNode }): ReactNode => (
  <section className="flex flex-col gap-1.5 text-sm wrap-anywhere">
    <h3 className="font-medium">{title}</h3>
    {children}
  </section>
);

export function FilePreview({ preview: { notices, hidden, tables, start, length } }: { preview: Preview }): ReactNode {
  return (
    <>
      {notices.map(({ label, text }, index) => (
        <Notice key={index} tone="warn" title={label}>
          {withoutAdminHints(text)}
        </Notice>
      ))}
      {hidden.length > 0 && (
        <Part title="The first hidden passages">
          <CodeBlock label="Hidden passages" text={hidden.join('\n\n')} />
        </Part>
      )}
      {tables.map(({ part, hidden: isHidden, rowCount, columns, notes }, index) => (
        <Part
          key={index}
          title={`Table${part && ` “${part}”`}${isHidden ? ', hidden' : ''}: ${plural(rowCount, 'row')} to calculate with`}
        >
          <p className="text-muted">
            {columns.map((column) => `${column.name} (${column.type}${column.hidden ? ', hidden' : ''})`).join(' · ')}
          </p>
          <ul className="list-disc ps-5 empty:hidden">
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Part>
      ))}
      {start ? (
        <Part title={length > start.length ? `The start of its ${formatNumber(length)} characters` : 'Its text'}>
          <CodeBlock label="Text" text={start} />
        </Part>
      ) : (
        notices.length === 0 && <p className="text-sm text-muted">There is no text to show.</p>
      )}
    </>
  );
}
