type CallClock = {
  /** The server showed progress: the wait starts again, up to the total. */
  extend(): void;
  /** Stops the clock while a person thinks. */
  during<T>(work: Promise<T>): Promise<T>;
  stop(): void;
};

export function startClock(quietMs: number, totalMs: number, onExpiry: (limitMs: number) => void): CallClock {
  let timer: NodeJS.Timeout | undefined;
  let endsAt = performance.now() + totalMs;
  let pauses = 0;
  let pausedAt = 0;
  let stopped = false;

  function extend(): void {
    clearTimeout(timer);
    if (stopped || pauses > 0) return;
    const left = endsAt - performance.now();
    timer = setTimeout(onExpiry, Math.max(0, Math.min(quietMs, left)), left < quietMs ? totalMs : quietMs);
  }
  extend();

  return {
    extend,
    async during(work) {
      if (pauses++ === 0) pausedAt = performance.now();
      clearTimeout(timer);
      try {
        return await work;
      } finally {
        if (--pauses === 0) endsAt += performance.now() - pausedAt;
        extend();
      }
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
