import type { ProjectSummary } from '@/lib/host/chat/projects/read';
import { allOf } from '@/lib/platform/words';

export function whoseInWords({ own, owner, groups }: ProjectSummary): string {
  if (groups.length === 0) return 'Private';
  return `${own ? 'Yours' : `From ${owner}`}, shared with ${allOf(groups)}`;
}
