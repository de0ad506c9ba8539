import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Shell } from '@/app/_components/shell/shell';
import { ViewerProvider } from '@/app/_lib/use-viewer';
import { requireViewer } from '@/app/_lib/viewer';
import { ConversationList } from '../_list/conversation-list';

type Props = { org: string; bare?: boolean; children: ReactNode };

export async function MemberLayout({ org, bare, children }: Props): Promise<ReactNode> {
  const viewer = await requireViewer(org);
  if (!viewer.permissions.includes('chat')) redirect(`/${viewer.org.slug}/admin`);
  return (
    <ViewerProvider viewer={viewer}>
      <Shell bare={bare} nav={<ConversationList />}>
        {children}
      </Shell>
    </ViewerProvider>
  );
}
