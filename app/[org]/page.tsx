import { redirect } from 'next/navigation';
import { requireViewer } from '@/app/_lib/viewer';

export default async function OrgPage({ params }: { params: Promise<{ org: string }> }): Promise<never> {
  const { org, permissions } = await requireViewer((await params).org);
  redirect(`/${org.slug}/${permissions.includes('chat') ? 'chat' : 'admin'}`);
}
