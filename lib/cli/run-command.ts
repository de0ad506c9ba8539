import { existsSync } from 'node:fs';
import { isProblem } from '@/lib/platform/errors';

/**
 * Reads .env and runs a command, which must import its modules itself, since some read settings as they load.
 * A problem is printed as its one sentence, and only a bug as a stack trace.
 */
export async function runCommand(command: () => Promise<void>): Promise<void> {
  try {
    if (existsSync('.env')) process.loadEnvFile();
    await command();
  } catch (error) {
    console.error(isProblem(error) ? error.message : error);
    process.exit(1);
  }
}
