import { api } from '@/app/_lib/api';
import { formatDuration } from '@/app/_lib/format';
import type { ConnectionTest } from '@/lib/host/models/test-connection';

export const modelPath = (name: string): string => `models/${encodeURIComponent(name)}`;

/** Tests a model, and says in a sentence how it went. A failure is thrown, with its cause. */
export async function testModel(settings: object): Promise<string> {
  const { milliseconds, calledTool } = await api.post<ConnectionTest>('models/test', settings);
  const time = formatDuration(milliseconds);
  return calledTool
    ? `It answered in ${time} and called the test tool.`
    : `It answered in ${time}, but did not call the test tool: check that it supports tools.`;
}
