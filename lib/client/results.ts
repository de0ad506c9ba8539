import { isSpecType } from '@modelcontextprotocol/client';
import { ClientError, malformedReply } from './client-error';
import { withoutNulls } from './nulls';
import { type Declared, parseQuestion } from './questions';
import type { CallResult, ContentBlock, InputRequest, ToolDefinition } from './requests';
import { checkOutput, isDeeperThan } from './schema';
import type { Params } from './wire/exchange';

const MAX_DEPTH = 256;
const MAX_QUESTIONS_AT_ONCE = 20;

export function toolResult(reply: Params, definition: ToolDefinition | undefined): CallResult {
  const { structuredContent } = reply;
  const isError = reply.isError === true;
  const content = blocks(structuredContent === undefined ? reply.content : (reply.content ?? []));
  // Deeper than this overflows the stack of whatever stores or shows it.
  if (isDeeperThan(structuredContent, MAX_DEPTH)) throw malformedReply('is nested too deeply');
  if (definition?.outputSchema && !isError) {
    const problems =
      structuredContent === undefined
        ? ['It has no structured content.']
        : checkOutput(definition.outputSchema, structuredContent);
    if (problems.length > 0) {
      const message = `The tool ran, but its result does not fit its own output schema. ${problems.join(' ')}`;
      throw new ClientError('invalid_output', 'answered', message);
    }
  }
  return { content, ...(structuredContent != null && { structuredContent }), ...(isError && { isError }) };
}

export function resourceResult({ contents }: Params): CallResult {
  return { content: blocks(listOf(contents).map((each) => ({ type: 'resource', resource: each }))) };
}

/** A prompt's messages in order. Where it has two speakers, a line marks each change. */
export function promptResult({ messages }: Params): CallResult {
  let speaker: unknown = 'user';
  const content = listOf(messages).flatMap((message) => {
    const { role, content: block } = withoutNulls(message);
    if (role === speaker) return [block];
    speaker = role;
    return [{ type: 'text', text: role === 'assistant' ? '[assistant]' : '[user]' }, block];
  });
  return { content: blocks(content) };
}

export function completionResult({ completion }: Params): CallResult {
  const values = listOf((completion as Params | null | undefined)?.values).filter((value) => typeof value === 'string');
  return { content: [], structuredContent: { values: values.slice(0, 100) } };
}

export function inputRequests(requests: unknown, declared: Declared): Record<string, InputRequest> {
  const entries = Object.entries(withoutNulls(requests));
  if (entries.length > MAX_QUESTIONS_AT_ONCE) {
    throw new ClientError(
      'too_many_questions',
      'no',
      `The server asked over ${MAX_QUESTIONS_AT_ONCE} questions at once.`,
    );
  }
  return Object.fromEntries(
    entries.map(([key, request]) => {
      const question = isDeeperThan(request, MAX_DEPTH) ? null : parseQuestion(request, declared);
      if (question) return [key, question];
      const message = 'The server asked for input that is malformed, or that the policy does not let it ask for.';
      throw new ClientError('question_refused', 'no', message);
    }),
  );
}

/** One unreadable block does not cost the rest of a result. */
function blocks(content: unknown): ContentBlock[] {
  return listOf(content).map((entry) => {
    const block = withoutNulls(entry);
    if (!isDeeperThan(block, MAX_DEPTH) && isSpecType.ContentBlock(block)) return block as ContentBlock;
    return { type: 'text', text: '[The server sent content here that could not be read.]' };
  });
}

/** Go writes an empty list as null. */
function listOf(value: unknown): unknown[] {
  if (value === null) return [];
  if (!Array.isArray(value)) throw malformedReply('is not a result of the kind asked for');
  return value;
}
