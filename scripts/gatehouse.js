// The `gatehouse` command in a checkout: it first installs and builds whatever is missing or stale.
// `npm start` runs it with `exec`, or Debian's shell would keep npm's SIGTERM from it. Windows has no `exec`, hence the `||`.
import { buildApp, buildCommand } from './steps/build.js';
import { install } from './steps/install.js';

const [command = 'serve'] = process.argv.slice(2);

install();
await buildCommand();
if (command === 'serve') await buildApp();
await import('../dist/cli/gatehouse.js');
