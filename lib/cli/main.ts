#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { isProblem } from '@/lib/platform/errors';
import { description, version } from '@/package.json';

if (existsSync('.env')) process.loadEnvFile();

const program = new Command('gatehouse')
  .description(description)
  .version(version)
  .showHelpAfterError('Run gatehouse --help to see the commands.');

// Commands load the host only when they run, so that --help answers at once.
program
  .command('serve', { isDefault: true })
  .description('migrate the database and serve (the default)')
  .action(async () => {
    const { serve } = await import('./serve/serve');
    await serve({ development: false });
  });

try {
  await program.parseAsync();
} catch (error) {
  console.error(isProblem(error) ? error.message : error);
  process.exit(1);
}
