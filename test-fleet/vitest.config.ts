import { defineConfig } from 'vitest/config';
import main from '../vitest.config.ts';

export default defineConfig({
  ...main,
  test: { ...main.test, include: ['test-fleet/*.test.ts'], maxWorkers: 1, testTimeout: 1_200_000 },
});
