export const CALL_VERDICTS = ['allowed', 'approved', 'waiting', 'declined', 'blocked'] as const;

/** How the gate and its approvers dealt with a call. An approval that expired or was cancelled counts as declined. */
export type CallVerdict = (typeof CALL_VERDICTS)[number];

export type VerdictCounts = Record<CallVerdict, number>;

type Step = { type: string; decision?: string | null; outcome?: string | null };

export function noCounts(): VerdictCounts {
  return { allowed: 0, approved: 0, waiting: 0, declined: 0, blocked: 0 };
}

export function totalOf(counts: VerdictCounts): number {
  return CALL_VERDICTS.reduce((sum, verdict) => sum + counts[verdict], 0);
}

/** A call can be decided again and approved in stages, so its verdict is that of its events in order. */
export function verdictOf(steps: Step[]): CallVerdict | null {
  return steps.reduce<CallVerdict | null>(advance, null);
}

function advance(verdict: CallVerdict | null, step: Step): CallVerdict | null {
  if (step.type === 'call.decided') {
    if (step.decision !== 'allow' && step.decision !== 'ask') return 'blocked';
    // The approval covers the new decision, or else another `approval.requested` follows.
    if (verdict === 'approved') return verdict;
    return step.decision === 'ask' ? 'waiting' : 'allowed';
  }
  if (step.type === 'approval.requested') return 'waiting';
  if (step.type === 'approval.answered') {
    return step.outcome === 'approved' && verdict !== 'declined' ? 'approved' : 'declined';
  }
  return verdict;
}
