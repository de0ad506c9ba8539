#!/usr/bin/env node
import { runCommand } from './run-command';

await runCommand(async () => {
  const { program } = await import('./program');
  const args = process.argv.slice(2);
  await program.parseAsync(args.length > 0 ? args : ['serve'], { from: 'user' });
});
