import { createMcpHandler, inputRequired, McpServer, Server, type ServerContext } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import type { Endpoint, Json, McpServerOptions, ToolContext } from './definition';
import { capabilitiesOf, handlersOf } from './handlers';

class Unanswered {
  constructor(readonly result: Json) {}
}

export function modernEndpoint(options: McpServerOptions): Endpoint {
  const store = new InMemoryTaskStore();
  const handler = createMcpHandler(
    () => {
      const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100 });
      const info = { name: options.name ?? 'test-server', version: '1.0.0' };
      const settings = { capabilities: capabilitiesOf(options), instructions: options.instructions };
      const extended = options.tasks && new McpServer(info, { ...settings, extensions: [tasks] });
      const server = extended ? extended.server : new Server(info, settings);
      for (const [method, handle] of Object.entries(handlersOf(options))) {
        server.setRequestHandler(method as 'tools/call', async (request, context) => {
          const task: ToolContext['task'] = async (onStart) => {
            const created = await tasks.create(context);
            onStart(store.handle(created.taskId));
            return created;
          };
          try {
            return await handle(request.params, { ...toolContext(context), task });
          } catch (error) {
            if (error instanceof Unanswered) return error.result;
            throw error;
          }
        });
      }
      return extended || server;
    },
    { legacy: 'reject' },
  );
  const close = () => handler.close().then(() => store.close());
  return { fetch: handler.fetch, toolsChanged: () => handler.notify.toolsChanged(), close };
}

function toolContext({ mcpReq, http }: ServerContext): ToolContext {
  const answers = { ...JSON.parse(mcpReq.requestState<string>() ?? '{}'), ...mcpReq.inputResponses };
  let asked = 0;

  async function ask(method: string, params: Json): Promise<Json> {
    const key = `question${++asked}`;
    if (key in answers) return answers[key];
    const inputRequests: Json = { [key]: { method, params } };
    throw new Unanswered(inputRequired({ inputRequests, requestState: JSON.stringify(answers) }));
  }

  return {
    signal: mcpReq.signal,
    headers: Object.fromEntries(http?.req?.headers ?? []),
    async progress(progress, total, message) {
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken === undefined) return;
      await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress, total, message } });
    },
    elicit: (params) => ask('elicitation/create', { mode: 'form', ...params }),
    sample: (params) => ask('sampling/createMessage', params),
    roots: () => ask('roots/list', {}),
  };
}
