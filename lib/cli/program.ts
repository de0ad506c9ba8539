import { Command } from 'commander';
import { description, version } from '@/package.json';
import { auditCommand } from './audit';
import { backupCommand, restoreCommand } from './backup';

import { limitsCommand } from './limits';
import { policyCommand } from './policy';

import { recoverCommand } from './recover';

import { rotateSecretCommand } from './rotate-secret';

const serveCommand = (): Command =>
  new Command('serve').description('migrate the database and serve (the default)').action(async () => {
    // Commands load the host only when they run, so that --help answers at once.
    const { serve } = await import('./serve/serve');
    await serve({ development: false });
  });

export const program = new Command('gatehouse')
  .description(description)
  .version(version)
  .addCommand(serveCommand())
  .addCommand(auditCommand())
  .addCommand(policyCommand())
  .addCommand(backupCommand())
  .addCommand(restoreCommand())
  .addCommand(recoverCommand())
  .addCommand(rotateSecretCommand())
  .addCommand(limitsCommand())
  .addHelpText('after', '\nSettings come from the environment and from .env. See .env.example and docs/operations.md.');
