import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

type Person = { name: string; role: string; team: string; email: string; onCall: boolean };

// These people are fictional.
const staff: Person[] = [
  { name: 'Imogen Achebe', role: 'Support lead', team: 'Support', email: 'imogen@lamps.example', onCall: true },
  { name: 'Tomas Lindqvist', role: 'Support agent', team: 'Support', email: 'tomas@lamps.example', onCall: false },
  { name: 'Farah Whitlock', role: 'Controller', team: 'Finance', email: 'farah@lamps.example', onCall: false },
  { name: 'Daniel Osei', role: 'Dispatch manager', team: 'Warehouse', email: 'daniel@lamps.example', onCall: true },
];

const annotations = { readOnlyHint: true, openWorldHint: false };

/** A staff directory on the v1 SDK, which speaks only the legacy handshake. */
export function directoryServer(): McpServer {
  const server = new McpServer({ name: 'sample-directory', title: 'Sample staff directory', version: '1.0.0' });

  server.registerTool(
    'find_people',
    {
      title: 'Find people',
      description: 'Finds fictional colleagues by name, role or team.',
      inputSchema: { query: z.string().describe('Part of a name, role or team') },
      annotations,
    },
    ({ query }) => {
      const wanted = query.trim().toLowerCase();
      return result(staff.filter(({ name, role, team }) => `${name} ${role} ${team}`.toLowerCase().includes(wanted)));
    },
  );

  server.registerTool(
    'list_on_call',
    { title: 'Who is on call', description: 'Lists the people who are on call this week.', annotations },
    () => result(staff.filter((person) => person.onCall)),
  );

  server.registerResource('staff', 'directory://staff', { title: 'Staff list', mimeType: 'text/markdown' }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: 'text/markdown', text: table(staff) }],
  }));

  server.registerPrompt(
    'on_call',
    { title: 'Who is on call', description: 'Find out whom to ring this week.' },
    () => ({
      messages: [{ role: 'user', content: { type: 'text', text: 'Who is on call this week?' } }],
    }),
  );

  return server;
}

function result(people: Person[]): CallToolResult {
  return { content: [{ type: 'text', text: people.length > 0 ? table(people) : 'Nobody matches.' }] };
}

function table(people: Person[]): string {
  const rows = people.map(({ name, role, team, email }) => `| ${name} | ${role} | ${team} | ${email} |`);
  return ['| Name | Role | Team | Email |', '| --- | --- | --- | --- |', ...rows].join('\n');
}
