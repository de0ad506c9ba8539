import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { findProgram } from '../../scripts/steps/find-program.js';
import { freePort } from '../../scripts/steps/free-port.js';
import { serverFolder } from '../../scripts/steps/postgres.js';

export const findDaemon = (name) => findProgram([name], ['/usr/sbin', '/usr/local/sbin']);

async function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** Runs a server from the distribution in the foreground, on a loopback port, with a configuration of its own. */
async function startDaemon(name, configure, args) {
  const program = findDaemon(name);
  if (!program) throw new Error(`This needs ${name}. Install it.`);
  const { folder, user } = serverFolder(name);
  const port = await freePort();
  const file = join(folder, 'config');
  writeFileSync(file, configure({ folder, port }));
  const child = spawn(program, args(file), { ...user, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const stop = () => {
    child.kill();
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', stop);
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error(`${name} exited:\n${output}`);
    await setTimeout(20);
  }
  const close = async () => {
    process.off('exit', stop);
    stop();
    await exited;
  };
  return { port, close };
}

/** nginx in front of the apps, taking them in turn. Its proxy settings are the defaults, but for those in `extra`. */
export async function startNginx(apps, extra = '') {
  const configure = ({ folder, port }) => `
    daemon off; master_process off; pid ${folder}/pid;
    events { worker_connections 1024; }
    http {
      access_log off;
      ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder}/${kind};`).join(' ')}
      upstream gatehouse { ${apps.map(({ url }) => `server ${new URL(url).host} max_fails=0;`).join(' ')} }
      server { listen 127.0.0.1:${port}; location / { proxy_pass http://gatehouse; ${extra} } }
    }`;
  const { port, close } = await startDaemon('nginx', configure, (file) => ['-e', 'stderr', '-c', file]);
  return { url: `http://127.0.0.1:${port}`, close };
}

/** PgBouncer in transaction mode, with fewer connections than one replica opens. Its `url` stands in for the given one. */
export async function startPgBouncer(databaseUrl) {
  const url = new URL(databaseUrl);
  const password = url.password && `password=${decodeURIComponent(url.password)}`;
  const configure = ({ port }) =>
    [
      '[databases]',
      `* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}`,
      '[pgbouncer]',
      `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any`,
      'pool_mode = transaction\ndefault_pool_size = 8\nserver_login_retry = 1\nlog_connections = 0\nlog_disconnections = 0',
    ].join('\n');
  const { port, close } = await startDaemon('pgbouncer', configure, (file) => [file]);
  url.host = `127.0.0.1:${port}`;
  return { url: url.href, close };
}
