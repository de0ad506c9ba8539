import type { NextConfig } from 'next';

const config: NextConfig = {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  // No image is optimised, and sharp would tie the package to one platform.
  images: { unoptimized: true },
  outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  serverExternalPackages: ['@electric-sql/pglite'],
  // `npm test` checks types, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  // Pages get their headers from proxy.ts, which the API bypasses.
  headers: async () => [
    {
      source: '/api/:path*',
      headers: [
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'DENY' },
      ],
    },
  ],
  agentRules: false,
  experimental: {
    // A page's code is loaded when it is first asked for. Most replicas never serve most of the console.
    preloadEntriesOnStart: false,
    agentUpgrade: false,
    turbopackSourceMaps: false,
    turbopackInputSourceMaps: false,
  },
};

export default config;
