// The way back to goalseal: JSON lines in this folder, which parse-records.ts reads.
// Taken now, before a test can mock them.
const { openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { stringify } = JSON;

/**
 * Makes this process the one that reports, and returns its `write`. Runners that its tests start then stay silent.
 * Undefined in such a runner.
 */
exports.claim = () => {
  const { env } = process;
  if (env.GOALSEAL_TESTS !== __dirname) return undefined;
  delete env.GOALSEAL_TESTS;
  const options = env.NODE_OPTIONS?.replace(`--require ${stringify(join(__dirname, 'preload.text.cjs'))}`, '').trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  const file = openSync(`${__dirname}/${process.hrtime.bigint()}-${process.pid}.jsonl`, 'a');
  return (record) => writeSync(file, `${stringify({ ...record, message: record.message?.slice(0, 1000) })}\n`);
};

/** A parent that fails by itself, as when its hook throws, takes its tests with it. */
exports.blame = (tests, message) => {
  if (tests.some(({ outcome }) => outcome === 'failed')) return;
  for (const test of tests) if (test.outcome === 'passed') Object.assign(test, { outcome: 'failed', message });
};
