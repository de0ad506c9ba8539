import type { Job } from '@/lib/platform/jobs';

export const auditJobs = (): Job[] => [];
