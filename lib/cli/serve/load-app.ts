import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type createNext from 'next';

export type AppHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

type Options = { development: boolean; host: string; port: number };

/** The pages and routes: compiled on demand from the checkout, or the build that lies beside this program. */
export async function loadApp({ development, host, port }: Options): Promise<AppHandler> {
  const dir = development ? process.cwd() : join(import.meta.dirname, '../app');
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', NODE_ENV: development ? 'development' : 'production' });
  if (!development) {
    // A standalone build has no next.config.ts. Its own server.js hands the configuration over in the same way.
    const { config } = JSON.parse(readFileSync(join(dir, '.next/required-server-files.json'), 'utf8'));
    process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  }
  const next: typeof createNext = createRequire(join(dir, 'package.json'))('next');
  const app = next({ dev: development, dir, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}
