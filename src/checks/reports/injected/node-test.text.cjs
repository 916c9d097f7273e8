const { resolve } = require('node:path');
const { blame } = require('./channel.text.cjs');

const standsForFile = ({ nesting, name, file }) => nesting === 0 && resolve(name) === file;

/** Reports the tests that run in this process. `on` subscribes to node:test's events. */
module.exports = (on, entry, claim) => {
  const holdsEveryFile = /test-isolation[= ]none/.test(process.execArgv.join(' '));
  const files = new Set();
  const broken = new Set();
  const running = [];
  let write;
  let unfinished = 0;
  let failed = false;
  // It only starts other processes, which report for themselves.
  let delegates = false;

  const fileOf = (test) => (holdsEveryFile && test.file ? test.file : entry);

  on('test:enqueue', (test) => {
    if (test.nesting > 0) return;
    delegates ||= !write && !holdsEveryFile && standsForFile(test);
    if (delegates) return;
    write ??= claim();
    unfinished++;
    if (!files.has(fileOf(test))) write?.({ open: fileOf(test) });
    files.add(fileOf(test));
  });

  // Starts and ends arrive in the order of definition, whatever order the tests ran in.
  on('test:start', (test) => {
    if (write)
      running[test.nesting] = {
        name: test.name,
        file: running[0] && test.nesting > 0 ? running[0].file : fileOf(test),
        leaves: [],
      };
  });

  function end(test, passed) {
    if (!write || !running[test.nesting]) return;
    const { file, leaves } = running[test.nesting];
    const outcome = test.skip || test.todo || test.expectFailure ? 'skipped' : passed ? 'passed' : 'failed';
    const message = test.details?.error?.message;
    failed ||= outcome === 'failed';
    if (leaves.length > 0) {
      if (outcome === 'failed') blame(leaves, message);
    } else if (test.details?.type === 'suite' || standsForFile(test)) {
      if (outcome === 'failed') broken.add(file);
    } else {
      leaves.push({ file, path: running.slice(0, test.nesting + 1).map(({ name }) => name), outcome, message });
    }
    for (const leaf of leaves) test.nesting > 0 ? running[test.nesting - 1].leaves.push(leaf) : write(leaf);
    if (test.nesting === 0) unfinished--;
  }
  on('test:pass', (test) => end(test, true));
  on('test:fail', (test) => end(test, false));

  process.on('exit', (code) => {
    if (delegates) return;
    const crashed = Boolean(process.exitCode ?? code) && !failed;
    if (files.size === 0 && crashed) claim()?.({ open: entry });
    if (unfinished > 0 || crashed) return;
    for (const file of files) if (!broken.has(file)) write?.({ close: file });
  });
};
