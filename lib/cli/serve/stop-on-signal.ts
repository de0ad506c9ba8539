import type { Server } from 'node:http';
import { stopHost } from '@/lib/host/start';
import { lifecycle } from '@/lib/platform/lifecycle';
import { log } from '@/lib/platform/log';

async function stop(server: Server): Promise<void> {
  server.close();
  await stopHost();
}

export function stopOnSignal(server: Server): void {
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      if (lifecycle.stopping) return;
      lifecycle.stopping = true;
      stop(server).then(
        () => process.exit(0),
        (err: unknown) => {
          log.error({ err }, 'stopping failed');
          process.exit(1);
        },
      );
    });
  }
}
