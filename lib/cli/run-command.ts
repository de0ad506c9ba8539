import { existsSync, readFileSync } from 'node:fs';
import dotenv from 'dotenv';
import { isProblem } from '@/lib/platform/errors';
import { utf8Text } from '@/lib/platform/utf8';

/**
 * Reads .env and runs a command, which must import its modules itself, since some read settings as they load.
 * A problem is printed as its one sentence, and only a bug as a stack trace.
 */
export async function runCommand(command: () => Promise<void>): Promise<void> {
  try {
    // Node's own reader loses the setting after a byte order mark or a line of spaces.
    if (existsSync('.env')) dotenv.populate(process.env, dotenv.parse(utf8Text(readFileSync('.env'), '.env')));
    await command();
  } catch (error) {
    console.error(isProblem(error) ? error.message : error);
    process.exit(1);
  }
}
