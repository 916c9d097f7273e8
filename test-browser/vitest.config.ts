import { defineConfig } from 'vitest/config';
import main from '../vitest.config.ts';

export default defineConfig({
  ...main,
  test: {
    ...main.test,
    include: ['test-browser/*.test.ts'],
    maxWorkers: 1,
    testTimeout: 180_000,
    hookTimeout: 400_000,
  },
});
