import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/app/_components/button';
import { CentredPage } from '@/app/_components/page-frame';
import { Shell } from '@/app/_components/shell/shell';
import { ViewerProvider } from '@/app/_lib/use-viewer';
import { viewerOf } from '@/app/_lib/viewer';
import { allSignedIn } from '@/app/api/auth/_lib/signed-in';
import { OperatorNav } from './operator-nav';

export default async function OperatorLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const signedIn = await allSignedIn(await headers());
  if (signedIn.length === 0) redirect('/');
  const operator = signedIn.find((member) => member.operator && !member.suspended);
  if (!operator) {
    return (
      <CentredPage title="This page is for the operator" description="The operator is whoever set up this Gatehouse.">
        <ButtonLink href="/" variant="primary">
          Go to your organisation
        </ButtonLink>
      </CentredPage>
    );
  }
  return (
    <ViewerProvider viewer={viewerOf(operator)}>
      <Shell nav={<OperatorNav />}>{children}</Shell>
    </ViewerProvider>
  );
}
