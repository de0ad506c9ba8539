import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { badSetting, settings } from './settings';
import { shared } from './shared';

const WANTED = '32 or more random characters, such as `openssl rand -base64 32` prints';

/** The secret in a setting, or null if it is not set. */
export function givenSecret(setting: string): string | null {
  const secret = process.env[setting]?.trim() || null;
  if (secret && secret.length < 32) throw badSetting(setting, WANTED);
  return secret;
}

/** The file that holds the root secret, or null if the operator gives it in GATEHOUSE_SECRET. */
export function secretFile(): string | null {
  if (givenSecret('GATEHOUSE_SECRET')) return null;
  const { databaseUrl, dataDir } = settings();
  if (databaseUrl) throw badSetting('With DATABASE_URL, GATEHOUSE_SECRET', `set, to ${WANTED}`);
  return join(/* turbopackIgnore: true */ dataDir, 'secret');
}

/** The secret in a file. If there is none yet, `given` or a random one is written first. */
export function secretIn(file: string, given?: string | null): string {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (!existsSync(file))
    writeFileSync(file, given ?? randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
  return readFileSync(file, 'utf8').trim();
}

export function rootSecret(): string {
  return shared('secret', () => givenSecret('GATEHOUSE_SECRET') ?? secretIn(secretFile() as string));
}

/** A 32-byte key for one purpose, derived from the root secret. */
export function derivedKey(purpose: string, secret = rootSecret()): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'gatehouse', purpose, 32));
}
