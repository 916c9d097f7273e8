import { defineConfig } from 'vitest/config';
import { defineReducerDigest } from './scripts/projection-version.ts';

export default defineConfig({
  define: defineReducerDigest(),
  // Prompts and injected files are imported as text, as the build does.
  plugins: [
    {
      name: 'text',
      enforce: 'pre',
      transform: (text, id) => (/\.(?:md|text\.\w+)$/.test(id) ? `export default ${JSON.stringify(text)}` : null),
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most tests wait for child processes, so a small machine still gains from a few workers.
    maxWorkers: 3,
    isolate: false,
  },
});
