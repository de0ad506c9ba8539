import { registerLocalService } from '@/lib/platform/local-services';

/** Makes `*.sample.invalid` reach the sample from this process. Nothing loads or listens until the first request. */
export function registerSample(): void {
  registerLocalService('sample.invalid', async () => (await import('./listen')).listen());
}
