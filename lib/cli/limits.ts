import { Command } from 'commander';
import { describeLimits } from '@/lib/platform/limits';

export function limitsCommand(): Command {
  return new Command('limits')
    .description('list every limit, its value here and the setting that changes it')
    .action(() => {
      const rows = describeLimits();
      const width = Math.max(...rows.map(({ variable }) => variable.length));
      for (const { variable, amount, what } of rows)
        console.log(`${variable.padEnd(width)} ${amount.padStart(8)}  ${what}`);
    });
}
