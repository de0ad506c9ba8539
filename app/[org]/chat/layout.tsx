import type { ReactNode } from 'react';
import { MemberLayout } from './_screen/member-layout';

type Props = { params: Promise<{ org: string }>; children: ReactNode };

export default async function ChatLayout({ params, children }: Props): Promise<ReactNode> {
  return (
    <MemberLayout org={(await params).org} bare>
      {children}
    </MemberLayout>
  );
}
