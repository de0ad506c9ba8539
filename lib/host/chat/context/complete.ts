import type { LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { Standing } from '@/lib/host/base/access/standing';
import type { ModelEntry } from '@/lib/host/models/load';
import { requestModel } from '@/lib/host/models/request';
import { priced, type Usage } from '@/lib/host/models/usage/usage';
import { wellFormed } from '@/lib/platform/clip';
import { type Problem, problem } from '@/lib/platform/errors';
import { forMember } from './for-member';

type Completion = {
  standing: Standing;
  model: ModelEntry;
  system?: string;
  messages: { role: 'user' | 'assistant'; text: string }[];
  maxTokens: number;
  signal: AbortSignal;
};

/**
 * A plain answer, with no tools and no conversation. Reaching `maxTokens` ends the text. Any other failure is returned,
 * since its tokens were still used.
 */
export async function completeText({
  standing,
  model,
  system,
  messages,
  maxTokens,
  signal,
}: Completion): Promise<{ text: string; usage: Usage; failure: Problem | null }> {
  const prompt: LanguageModelV3Prompt = messages.map(({ role, text }) => ({
    role,
    content: [{ type: 'text', text: text.trim() ? wellFormed(text) : '(Nothing.)' }],
  }));
  if (system?.trim()) prompt.unshift({ role: 'system', content: wellFormed(system) });
  const maxOutputTokens = Math.min(Math.max(maxTokens, 16), model.maxOutputTokens ?? maxTokens);
  const { parts, tokens, failure } = await requestModel(model, standing.egressAllow, {
    prompt,
    reasoning: 'default',
    maxOutputTokens,
    signal,
  });
  const failed = failure && failure.code !== 'model_output_limit';
  return {
    text: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    usage: priced(tokens, model.prices),
    failure: failed ? problem(502, failure.code, forMember(failure, model).message) : null,
  };
}
