import { log } from './log';

/** Work that every replica repeats. What is due is read from tables, so a run is idempotent and may be missed. */
export type Job = { name: string; everyMs: number; run: () => Promise<void> };

/** Repeats each job, never overlapping itself. The returned function stops them and waits for runs under way. */
export function startJobs(jobs: Job[]): () => Promise<void> {
  const running = new Map<Job, Promise<void>>();
  const tick = (job: Job): void => {
    if (running.has(job)) return;
    const run = job.run().catch((err: unknown) => log.error({ err, job: job.name }, 'job failed'));
    running.set(
      job,
      run.finally(() => running.delete(job)),
    );
  };
  const timers = jobs.map((job) => setInterval(tick, job.everyMs, job).unref());
  return async () => {
    timers.forEach(clearInterval);
    await Promise.all(running.values());
  };
}
