import clsx from 'clsx';
import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Logo } from './logo';
import { PageTitle } from './page-title';

type Heading = { title: string; description?: ReactNode };
type PageProps = Heading & {
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
  width?: 'narrow' | 'normal' | 'wide';
  children: ReactNode;
};

const widths = { narrow: 'max-w-3xl', normal: 'max-w-5xl', wide: 'max-w-[96rem]' };

/** A signed-in page: its heading, the tab's title, and its sections spaced evenly. */
export function Page({ title, description, badges, actions, back, width = 'normal', children }: PageProps): ReactNode {
  return (
    <div className={clsx('mx-auto flex w-full flex-col gap-6 px-4 py-6 md:px-8 md:py-8', widths[width])}>
      <PageTitle title={title} />
      <header>
        {back && (
          <Link
            href={back.href}
            className="-ms-1 mb-2 inline-flex items-center gap-0.5 text-sm text-muted hover:text-ink"
          >
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
          <div className="min-w-0 flex-1 basis-64">
            <div className="flex flex-wrap items-center gap-2">
              <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
              {badges}
            </div>
            {description && <div className="mt-1 max-w-2xl text-sm text-muted">{description}</div>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      </header>
      {children}
    </div>
  );
}

/** A page outside the shell, such as sign-in. */
export function CentredPage({ title, description, children }: Heading & { children?: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-md flex-col justify-center gap-6 px-4 py-10">
      <PageTitle title={title} />
      <p className="flex items-center justify-center gap-2 text-lg font-semibold tracking-tight">
        <Logo />
        Gatehouse
      </p>
      <div className="flex flex-col gap-5 rounded-xl border bg-surface p-6 shadow-control sm:p-8">
        <header>
          <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {description && <div className="mt-1 text-sm text-muted">{description}</div>}
        </header>
        {children}
      </div>
    </main>
  );
}
