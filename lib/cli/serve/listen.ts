import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { unavailable } from '@/lib/platform/errors';

/** Longer than the minute for which load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 75_000;

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  switch (error.code) {
    case 'EADDRINUSE':
      return `Port ${port} is taken by another program, perhaps another Gatehouse. Stop it, or set PORT to a free port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Set PORT to 1024 or above.`;
    default:
      return `Cannot listen on ${host} (${error.code}). Set HOST to an address of this machine, such as 127.0.0.1.`;
  }
}

export async function listen(host: string, port: number, listener: RequestListener): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener).listen({ host, port, backlog: 4096 });
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw unavailable('cannot_listen', explain(error, host, port));
  });
  return server;
}
