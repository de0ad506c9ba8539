import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { invalid } from './errors';
import { settings } from './settings';
import { shared } from './shared';

const HOW = '32 or more random characters, such as `openssl rand -base64 32` prints.';

function loadSecret(): string {
  const given = process.env.GATEHOUSE_SECRET?.trim();
  if (given && given.length < 32) throw invalid('bad_setting', `GATEHOUSE_SECRET is too short. It must have ${HOW}`);
  if (given) return given;
  const { databaseUrl, dataDir } = settings();
  if (databaseUrl) throw invalid('bad_setting', `GATEHOUSE_SECRET is required with DATABASE_URL: ${HOW}`);
  const file = join(/* turbopackIgnore: true */ dataDir, 'secret');
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
  return readFileSync(file, 'utf8').trim();
}

/** A 32-byte key for one purpose, derived from the root secret. */
export function derivedKey(purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', shared('secret', loadSecret), 'gatehouse', purpose, 32));
}
