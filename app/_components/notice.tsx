import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge';

const looks = {
  neutral: { icon: Info, box: 'bg-subtle', mark: 'text-muted' },
  accent: { icon: Info, box: 'border-accent/25 bg-accent-soft', mark: 'text-accent-ink' },
  ok: { icon: CircleCheck, box: 'border-ok/25 bg-ok-soft', mark: 'text-ok' },
  warn: { icon: TriangleAlert, box: 'border-warn/25 bg-warn-soft', mark: 'text-warn' },
  danger: { icon: CircleAlert, box: 'border-danger/25 bg-danger-soft', mark: 'text-danger' },
};

type NoticeProps = { tone?: Tone; title?: ReactNode; action?: ReactNode; className?: string; children?: ReactNode };

export function Notice({ tone = 'neutral', title, action, className, children }: NoticeProps): ReactNode {
  const { icon: Icon, box, mark } = looks[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={clsx(
        'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2.5 text-sm',
        box,
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-60 gap-2.5">
        <Icon className={clsx('mt-0.5', mark)} />
        <div className="min-w-0 flex-1 wrap-anywhere">
          {title && <p className="font-medium">{title}</p>}
          {children}
        </div>
      </div>
      {action && <div className="flex flex-wrap gap-2">{action}</div>}
    </div>
  );
}
