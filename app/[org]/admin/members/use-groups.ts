'use client';

import { type Query, useApi } from '@/app/_lib/use-api';
import type { GroupView } from '@/lib/host/groups/list';
import type { Page } from '@/lib/host/paging';

export const useGroups = (): Query<Page<GroupView>> => useApi('groups?limit=1000');
