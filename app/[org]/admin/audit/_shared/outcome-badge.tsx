import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/app/_components/badge';
import { inWords } from './wording';

const TONES: Record<string, Tone> = {
  done: 'ok',
  intact: 'ok',
  approved: 'accent',
  declined: 'warn',
  expired: 'warn',
  unknown: 'warn',
  refused: 'warn',
  failed: 'danger',
  blocked: 'danger',
};

export function OutcomeBadge({ outcome }: { outcome: string }): ReactNode {
  return <Badge tone={TONES[outcome]}>{inWords(outcome)}</Badge>;
}
