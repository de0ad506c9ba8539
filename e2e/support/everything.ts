import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';

/** Starts the reference server on loopback. Its environment is empty because one of its tools prints it. */
export async function startEverything(): Promise<{ url: string; close(): Promise<void> }> {
  const entry = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
  const child = fork(entry, ['streamableHttp'], {
    env: { PORT: '0' } as unknown as NodeJS.ProcessEnv,
    execArgv: ['--import', new URL('./loopback-only.mjs', import.meta.url).href],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = once(child, 'exit');
  const [{ port }] = await Promise.race([
    once(child, 'message'),
    exited.then(([code]) => Promise.reject(new Error(`server-everything exited with code ${code}`))),
  ]);
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    async close() {
      child.kill();
      await exited;
    },
  };
}
