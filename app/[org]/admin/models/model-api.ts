import { api } from '@/app/_lib/api';
import { formatDuration } from '@/app/_lib/format';
import type { ConnectionTest } from '@/lib/host/models/test-connection';
import type { Demands } from '@/lib/models/demands';
import { formatNumber } from '@/lib/platform/words';

export type TestOutcome = { passed: boolean; text: string };

export const modelPath = (name: string): string => `models/${encodeURIComponent(name)}`;

/** What members lose by a provider's demands. The rest only change how the model is asked. */
export function lossesBy({ longestDescription, longestAnswer, noCachePoints }: Demands): string[] {
  return [
    longestDescription &&
      `Its provider takes only the first ${formatNumber(longestDescription)} characters of a tool’s description.`,
    longestAnswer && `Its provider ends an answer at ${formatNumber(longestAnswer)} tokens.`,
    noCachePoints && 'Its provider does not cache prompts.',
  ].filter((loss) => typeof loss === 'string');
}

/** Tests a model, and says how it went. A failure is thrown, with its cause. */
export async function testModel(settings: object): Promise<TestOutcome> {
  const { milliseconds, calledTool, readResult, demands } = await api.post<ConnectionTest>('models/test', settings);
  const time = formatDuration(milliseconds);
  const outcome = readResult
    ? `It called the test tool and read its result, in ${time}.`
    : calledTool
      ? `It called the test tool and was sent its result, in ${time}, but its answer did not use that result.`
      : `It answered in ${time}, but did not call the test tool: check that it supports tools.`;
  return { passed: readResult, text: [outcome, ...lossesBy(demands)].join(' ') };
}
