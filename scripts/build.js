import { buildApp, buildCommand } from './steps/build.js';
import { install } from './steps/install.js';

install();
await buildCommand();
await buildApp();
