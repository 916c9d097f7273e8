import base from '../vitest.config.ts';

export default { ...base, test: { ...base.test, include: ['test-faults/*.test.ts'], testTimeout: 30 * 60_000 } };
