import { once } from 'node:events';
import { createServer } from 'node:net';

/** @returns {Promise<number>} a loopback port that nothing listens on, for a program that must be told its port. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
