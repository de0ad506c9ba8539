import { inject } from 'vitest';

Object.assign(process.env, inject('database'), {
  GATEHOUSE_SECRET: 'a secret that only the tests ever use',
  GATEHOUSE_OPERATOR_TOKEN: 'operator-token-for-tests',
  GATEHOUSE_EGRESS_ALLOW: '127.0.0.1',
  GATEHOUSE_LOG_LEVEL: process.env.GATEHOUSE_LOG_LEVEL ?? 'error',
  GATEHOUSE_LIMIT_SWEEP_MS: '400',
});

const { startHost } = await import('@/lib/host/start');
await startHost();
