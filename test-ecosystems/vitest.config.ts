import { fileURLToPath } from 'node:url';
import quick from '../vitest.config.ts';

export default {
  ...quick,
  root: fileURLToPath(new URL('..', import.meta.url)),
  // The Vitest installed here is for the projects under test. The suite itself must import the one that runs it.
  resolve: { dedupe: ['vitest'] },
  test: { ...quick.test, include: ['test-ecosystems/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000 },
};
