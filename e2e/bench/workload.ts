export const USERS = 20;
export const STREAMS = 200;
export const CHUNKS = 200;
export const CHUNK_MS = 20;

/** `read`, `write`, and as many more reads as it takes. */
export const toolsOf = (count) =>
  Array.from({ length: count }, (_, index) => ({
    name: ['read', 'write'][index] ?? `read_${index}`,
    description: 'Finds the tickets that match a query, newest first.',
    inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  }));
