import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, root, run, say, TO_STDERR } from './run.js';

function packagesIn(lockfile) {
  const path = join(root, lockfile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' || wanted.optional || wanted.devOptional || installed[path]?.version === wanted.version,
  );
}

/** Installs the locked dependencies, unless they are all there. */
export function install() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Gatehouse needs Node 20.19 or later, and this is ${process.versions.node}. Install a newer Node.`);
  }
  if (isInstalled()) return;
  say('Installing dependencies…');
  // The flags undo what the surrounding npm command may have set: NODE_ENV=production, or a global install.
  const flags = ['--include=dev', '--global=false', '--ignore-scripts', '--no-audit', '--no-fund'];
  run('npm', ['ci', ...flags], TO_STDERR);
}
