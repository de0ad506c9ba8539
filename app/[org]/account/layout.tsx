import type { ReactNode } from 'react';
import { AccountNav } from '@/app/_components/shell/account-nav';
import { Shell } from '@/app/_components/shell/shell';
import { ViewerProvider } from '@/app/_lib/use-viewer';
import { requireViewer } from '@/app/_lib/viewer';

type Props = { params: Promise<{ org: string }>; children: ReactNode };

export default async function AccountLayout({ params, children }: Props): Promise<ReactNode> {
  return (
    <ViewerProvider viewer={await requireViewer((await params).org)}>
      <Shell nav={<AccountNav />}>{children}</Shell>
    </ViewerProvider>
  );
}
