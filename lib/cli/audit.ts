import { Command } from 'commander';
import { type ExportOptions, exportAudit } from './audit/export';
import { type VerifyOptions, verifyFile } from './audit/verify';
import { withRemoteOptions } from './remote';

export function auditCommand(): Command {
  const audit = new Command('audit').description('export the audit, and verify an export');

  withRemoteOptions(audit.command('export'))
    .description('write sealed events, their payloads and checkpoints as JSON Lines')
    .argument('[file]', 'where to write; standard output if left out')
    .option('-o, --output <file>', 'the same as [file]')
    .option('--from <date>', 'first day (UTC) or time, as in 2026-03-01')
    .option('--to <date>', 'last day (UTC) or time')
    .option('--no-payloads', 'leave out arguments, results and changes')
    .action((file: string | undefined, options: ExportOptions) => exportAudit(file ?? options.output, options));

  audit
    .command('verify')
    .description('check an export offline; exits 1 if it was altered')
    .argument('<file>', 'the export, or - for standard input')
    .option('--key <file>', 'a public key that was kept elsewhere')
    .option('--checkpoint <file>', 'a checkpoint that was kept elsewhere')
    .action(async (file: string, options: VerifyOptions) => {
      if (!(await verifyFile(file, options))) process.exitCode = 1;
    });
  return audit;
}
