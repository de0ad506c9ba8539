import { AsyncLocalStorage } from 'node:async_hooks';
import type { Attributes, Span } from '@opentelemetry/api';
import { log, withLogFields } from '../log';
import { shared } from '../shared';

// Spans and metrics follow OpenTelemetry's GenAI and MCP conventions. They hold names, ids and counts, never content.

export type Metric = 'gen_ai.client.operation.duration' | 'gen_ai.client.token.usage' | 'mcp.client.operation.duration';

type Telemetry = {
  startSpan(name: string, kind: 'internal' | 'client', attributes: Attributes, parent?: Span): Span;
  endSpan(span: Span, attributes: Attributes): void;
  measure(metric: Metric, value: number, attributes: Attributes): void;
};

/** `active` stays null unless an exporter is configured. */
export const telemetry = shared('telemetry', () => ({
  active: null as Telemetry | null,
  parent: new AsyncLocalStorage<Span>(),
}));

/** How an operation ended. `error` is a code, never a message. */
type Ending = { error?: string | null; inputTokens?: number; outputTokens?: number };

type Operation = {
  name: string;
  /** These also label the metrics, so they take few values. */
  labels: Attributes;
  ids?: Attributes;
  duration?: Metric;
};

async function traced<T>(operation: Operation, work: () => Promise<T>, describe?: (result: T) => Ending): Promise<T> {
  const { active, parent } = telemetry;
  if (!active) return work();
  const { name, labels, ids, duration } = operation;
  const span = active.startSpan(name, duration ? 'client' : 'internal', { ...labels, ...ids }, parent.getStore());
  const began = performance.now();
  let ending: Ending = { error: '_OTHER' };
  try {
    const result = await parent.run(span, work);
    ending = describe?.(result) ?? {};
    return result;
  } finally {
    const { error, inputTokens, outputTokens } = ending;
    const failure = error ? { 'error.type': error } : {};
    if (duration) active.measure(duration, (performance.now() - began) / 1000, { ...labels, ...failure });
    for (const [type, tokens] of Object.entries({ input: inputTokens, output: outputTokens })) {
      if (tokens) active.measure('gen_ai.client.token.usage', tokens, { ...labels, 'gen_ai.token.type': type });
    }
    active.endSpan(span, {
      ...failure,
      'gen_ai.usage.input_tokens': inputTokens,
      'gen_ai.usage.output_tokens': outputTokens,
    });
  }
}

/** One run of a turn on this replica, until it ends or waits. Its ids go on every line that it logs, too. */
export function tracedTurn<T>(
  { orgId, conversationId, turnId }: { orgId: string; conversationId: string; turnId: string },
  work: () => Promise<T>,
): Promise<T> {
  const labels = { 'gen_ai.operation.name': 'invoke_agent' };
  const ids = { 'gen_ai.conversation.id': conversationId, 'gatehouse.org.id': orgId, 'gatehouse.turn.id': turnId };
  return withLogFields({ orgId, turnId }, () => {
    log.debug({ conversationId }, 'running a turn');
    return traced({ name: 'invoke_agent', labels, ids }, work);
  });
}

/** One request to a model. `model` is the provider's name for it. */
export function tracedModel<T>(
  { provider, model }: { provider: string; model: string },
  work: () => Promise<T>,
  describe: (result: T) => Ending,
): Promise<T> {
  const labels = { 'gen_ai.operation.name': 'chat', 'gen_ai.provider.name': provider, 'gen_ai.request.model': model };
  return traced({ name: `chat ${model}`, labels, duration: 'gen_ai.client.operation.duration' }, work, describe);
}

/** One request to a server. `method` is the protocol's, such as `tools/call`, and `server` the slug. */
export function tracedServerRequest<T>(
  { method, server, tool }: { method: string; server: string; tool?: string },
  work: () => Promise<T>,
  describe: (result: T) => Ending,
): Promise<T> {
  const labels = {
    'mcp.method.name': method,
    'gatehouse.server': server,
    ...(tool && { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': tool }),
  };
  const name = tool ? `${method} ${tool}` : method;
  return traced({ name, labels, duration: 'mcp.client.operation.duration' }, work, describe);
}
