import { runCommand } from './run-command';

await runCommand(async () => (await import('./serve/serve')).serve({ development: true }));
