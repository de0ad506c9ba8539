import { resolve } from 'node:path';
import { shared } from './shared';

export type Settings = {
  port: number;
  host: string;
  /** The address that browsers use, with no slash at the end. */
  url: string;
  databaseUrl: string | null;
  dataDir: string;
  egressAllow: string[];
  operatorToken: string | null;
};

const read = (name: string): string | null => process.env[name]?.trim() || null;

export function settings(): Settings {
  return shared('settings', () => {
    const port = Number(read('PORT') ?? 3000);
    const host = read('HOST') ?? '127.0.0.1';
    return {
      port,
      host,
      url: (read('GATEHOUSE_URL') ?? `http://${host}:${port}`).replace(/\/+$/, ''),
      databaseUrl: read('DATABASE_URL'),
      dataDir: resolve(/* turbopackIgnore: true */ read('GATEHOUSE_DATA_DIR') ?? '.gatehouse'),
      egressAllow: (read('GATEHOUSE_EGRESS_ALLOW') ?? '').split(/[\s,]+/).filter(Boolean),
      operatorToken: read('GATEHOUSE_OPERATOR_TOKEN'),
    };
  });
}
