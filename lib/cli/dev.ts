import { existsSync } from 'node:fs';
import { isProblem } from '@/lib/platform/errors';
import { serve } from './serve/serve';

if (existsSync('.env')) process.loadEnvFile();

await serve({ development: true }).catch((error: unknown) => {
  console.error(isProblem(error) ? error.message : error);
  process.exit(1);
});
