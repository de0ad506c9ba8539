'use client';

import type { ReactNode } from 'react';
import { Notice } from '@/app/_components/notice';
import { useApi } from '@/app/_lib/use-api';
import type { Page } from '@/lib/host/base/paging';
import type { MemberView } from '@/lib/host/identity/members/view';
import { allOf } from '@/lib/platform/words';

/** Names the people whose links end if the member who made them is demoted or deactivated. */
export function LinksThatEnd({ makerId }: { makerId: string }): ReactNode {
  const { data } = useApi<Page<MemberView>>(`members?linkBy=${makerId}&limit=20`);
  if (!data?.items.length) return null;
  const waiting = [...data.items.map(({ email }) => email), ...(data.next ? ['others'] : [])];
  return (
    <Notice tone="warn" title="The invitations and reset links that they made will end">
      Make new ones for {allOf(waiting)}.
    </Notice>
  );
}
