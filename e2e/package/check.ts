import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { version } from '@/package.json';
import { serverFolder } from '../../scripts/steps/postgres.js';
import { startApp } from '../support/app';
import { createOrg } from '../support/app-org';
import { replyToTicket } from '../support/reply-to-ticket';

const options = new Command('npm run check-package --')
  .description('Installs Gatehouse outside the checkout and runs a governed call, as a user who is not root.')
  .option('--git', 'install the last commit from a git URL, instead of the tarball')
  .option('--node <path>', 'run it with this Node as well')
  .parse()
  .opts();

const { folder, user } = serverFolder('package');
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
chmodSync(folder, 0o755);
const npm = (args, cwd) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function pack() {
  const [{ filename, files, size }] = JSON.parse(npm(['pack', '--json', '--pack-destination', folder]));
  const unwanted = files.map(({ path }) => path).filter((path) => /(^|\/)\.(env$|gatehouse\/)|\.node$/.test(path));
  assert.deepEqual(unwanted, [], 'the package holds settings, data or code for one platform');
  console.log(`Packed ${filename}: ${files.length} files, ${(size / 1e6).toFixed(1)} MB.`);
  return join(folder, filename);
}

console.log('Installing…');
writeFileSync(join(folder, 'package.json'), '{ "private": true }');
npm(
  ['install', '--engine-strict', '--no-audit', '--no-fund', options.git ? `git+file://${resolve('.')}` : pack()],
  folder,
);
const command = join(folder, 'node_modules/.bin/gatehouse');
assert.equal(execFileSync(command, ['--version'], { encoding: 'utf8' }), `${version}\n`);

for (const [place, node] of [process.execPath, options.node].filter(Boolean).entries()) {
  const database = { env: { GATEHOUSE_DATA_DIR: join(folder, `data-${place}`) } };
  const app = await startApp({ database, installed: { node, command, user } });
  const page = await (await fetch(app.setupLink())).text();
  const [script] = page.match(/\/_next\/static\/[^"]+\.js/);
  for (const path of [script, '/icon.svg']) assert.equal((await fetch(app.url + path)).status, 200, path);
  const { api } = (await createOrg(app)).owner;
  await api.post('sample', {});
  await replyToTicket(api);
  assert.equal(await app.stop(), 0);
  console.log(`A governed call ran on Node ${execFileSync(node, ['--version'], { encoding: 'utf8' }).trim()}.`);
}
