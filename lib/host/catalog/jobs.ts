import type { Job } from '@/lib/platform/jobs';

export const catalogJobs = (): Job[] => [];
