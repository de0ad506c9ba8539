import { defineConfig } from 'vitest/config';

const database = (name, folders) => ({
  extends: true,
  test: {
    name,
    include: [`{${folders}}/**/*.db.test.ts`],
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
    // A roomy heap is collected less often.
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64', '--initial-old-space-size=512'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    server: { deps: { inline: ['next-auth'] } },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{app,db,lib,e2e}/**/*.test.ts'], exclude: ['**/*.db.test.ts'] },
      },
      // The host's own tests run on both databases, and the scenarios in e2e on PostgreSQL where there is one.
      ...(process.env.TEST_DATABASE_URL
        ? [database('embedded', 'app,db,lib'), database('postgres', 'app,db,lib,e2e')]
        : [database('embedded', 'app,db,lib,e2e')]),
    ],
  },
});
