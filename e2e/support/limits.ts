import { onTestFinished } from 'vitest';
import { limits } from '@/lib/platform/limits';

/** Changes limits for the present test. */
export function withLimits(changes) {
  const before = { ...limits() };
  Object.assign(limits(), changes);
  onTestFinished(() => void Object.assign(limits(), before));
}
