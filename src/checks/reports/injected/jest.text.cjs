const Module = require('node:module');
const { claim } = require('./channel.text.cjs');

function report({ testResults }, write) {
  for (const { testFilePath: file, testResults: tests, testExecError } of testResults) {
    if (testExecError && tests.length === 0) write({ open: file });
    for (const { ancestorTitles, title, status, failing, failureMessages } of tests) {
      const outcome = status === 'failed' || (status === 'passed' && !failing) ? status : 'skipped';
      write({ file, path: [...ancestorTitles, title], outcome, message: failureMessages[0]?.split(/\n\s+at /)[0] });
    }
  }
}

// --reporters would replace the configured reporters, so this takes what Jest's own command line gets back.
module.exports = () => {
  const load = Module.prototype.require;
  Module.prototype.require = function (name) {
    const loaded = load.call(this, name);
    if (name !== '@jest/core') return loaded;
    async function runCLI(...options) {
      const write = claim();
      const run = await loaded.runCLI(...options);
      if (write) report(run.results, write);
      return run;
    }
    return Object.create(loaded, { runCLI: { value: runCLI, enumerable: true } });
  };
};
