import { install } from './steps/install.js';
import { run } from './steps/run.js';

install();
run('tsx', ['lib/cli/dev.ts']);
