import { defineConfig } from 'vitest/config';

const database = (name) => ({
  extends: true,
  test: {
    name,
    include: ['{app,db,lib,e2e}/**/*.db.test.ts'],
    globalSetup: 'e2e/support/database.ts',
    setupFiles: 'e2e/support/host.ts',
    // One host serves every file, and each test makes its own organisation.
    fileParallelism: false,
    sequence: { groupOrder: name === 'embedded' ? 1 : 2 },
  },
});

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    server: { deps: { inline: ['next-auth'] } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{app,db,lib,e2e}/**/*.test.ts'], exclude: ['**/*.db.test.ts'] },
      },
      database('embedded'),
      ...(process.env.TEST_DATABASE_URL ? [database('postgres')] : []),
    ],
  },
});
