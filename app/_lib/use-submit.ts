'use client';

import { useRef, useState } from 'react';
import { type ApiProblem, asProblem } from './api';

type Submit<Args extends unknown[]> = {
  /** Never throws: resolves to whether the action succeeded. Ignored while an earlier run is under way. */
  run: (...args: Args) => Promise<boolean>;
  busy: boolean;
  problem: ApiProblem | undefined;
  clear: () => void;
};

export function useSubmit<Args extends unknown[]>(action: (...args: Args) => unknown): Submit<Args> {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<ApiProblem>();
  const running = useRef(false);

  async function run(...args: Args): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setBusy(true);
    setProblem(undefined);
    try {
      await action(...args);
      return true;
    } catch (error) {
      setProblem(asProblem(error));
      return false;
    } finally {
      running.current = false;
      setBusy(false);
    }
  }

  return { run, busy, problem, clear: () => setProblem(undefined) };
}
