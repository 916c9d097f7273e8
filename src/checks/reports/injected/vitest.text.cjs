const { existsSync, readdirSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { blame, claim } = require('./channel.text.cjs');

const OUTCOMES = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' };

// Noted at collection, since Vitest later overwrites the mode of whatever it skips.
const meantToRun = new WeakSet();

function noteModes(task) {
  if (task.mode === 'run') meantToRun.add(task);
  task.tasks?.forEach(noteModes);
}

/** A test that never ended has no outcome. `outerError` is that of the nearest suite that has one. */
function leavesOf(task, file, path, outerError) {
  const error = task.result?.errors?.[0]?.message;
  if (task.tasks) {
    const leaves = task.tasks.flatMap((inner) => leavesOf(inner, file, [...path, inner.name], error ?? outerError));
    if (error !== undefined) blame(leaves, error);
    return leaves;
  }
  const outcome = OUTCOMES[task.result?.state ?? task.mode];
  // Vitest calls a test skipped when a hook before it threw, but it was meant to run.
  if (outcome === 'skipped' && meantToRun.has(task) && outerError !== undefined)
    return [{ file, path, outcome: 'failed', message: outerError }];
  return [{ file, path, outcome: task.fails && outcome === 'passed' ? 'skipped' : outcome, message: error }];
}

function report(files, write) {
  for (const task of files) {
    const leaves = leavesOf(task, task.filepath, []);
    const ended = leaves.filter(({ outcome }) => outcome);
    for (const leaf of ended) write(leaf);
    const cutShort = ended.length < leaves.length && !ended.some(({ outcome }) => outcome === 'failed');
    if (leaves.length === 0 ? task.result?.state === 'fail' : cutShort) write({ open: task.filepath });
  }
}

// --reporter would replace the configured reporters, so this listens where Vitest calls them.
module.exports = (entry) => {
  const write = claim();
  const chunks = join(dirname(entry), 'dist', 'chunks');
  const chunk = existsSync(chunks) && readdirSync(chunks).find((name) => /^cli-api\..*\.js$/.test(name));
  if (!write || !chunk) return;
  import(pathToFileURL(join(chunks, chunk)).href).then((exported) => {
    const { prototype } = Object.values(exported).find((value) => value?.name === 'Vitest') ?? {};
    const original = prototype?.report;
    if (!original) return;
    let reported = false;
    prototype.report = function (event, ...details) {
      if (event === 'onTestModuleCollected') noteModes(details[0].task);
      if (!reported && (event === 'onTestRunEnd' || event === 'onFinished')) {
        reported = true;
        report(this.state.getFiles(), write);
      }
      return original.call(this, event, ...details);
    };
  });
};
