// For the scripts that stand between a build tool and the test programs that it starts.
const { spawn } = require('node:child_process');
const { closeSync, openSync, readSync } = require('node:fs');
const { constants } = require('node:os');

const MAX_LINE = 64 * 1024;
const DRAIN_MS = 1000;

/** Whether a program has some text compiled into it, which tells what options it takes. */
exports.contains = (program, text) => {
  const file = openSync(program, 'r');
  const block = Buffer.alloc(1024 * 1024);
  try {
    for (let at = 0; ; at += block.length - text.length) {
      const size = readSync(file, block, 0, block.length, at);
      if (block.subarray(0, size).includes(text)) return true;
      if (size < block.length) return false;
    }
  } finally {
    closeSync(file);
  }
};

/** Lines are Latin-1 strings, so that any bytes come out as they went in. */
function relay(from, to, edit) {
  let pending = '';
  from.setEncoding('latin1').on('data', (text) => {
    const lines = (pending + text).split(/(?<=\n)/);
    pending = lines.at(-1).endsWith('\n') || lines.at(-1).length > MAX_LINE ? '' : lines.pop();
    if (to.write(lines.map(edit).join(''), 'latin1')) return;
    from.pause();
    to.once('drain', () => from.resume());
  });
  from.on('end', () => pending && to.write(edit(pending), 'latin1'));
}

/** Runs a program and ends as it did. `stdout` and `stderr` each rewrite the lines of that stream. */
exports.standIn = ([program, ...args], { onEnd, ...edits } = {}) => {
  const stdio = ['stdin', 'stdout', 'stderr'].map((name) => (edits[name] ? 'pipe' : 'inherit'));
  const child = spawn(program, args, { stdio });
  for (const [name, edit] of Object.entries(edits)) {
    relay(child[name], process[name], edit);
    // A process that the tests left behind may hold the pipe open for ever.
    child.on('exit', () => setTimeout(() => child[name].destroy(), DRAIN_MS).unref());
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGQUIT']) process.on(signal, () => child.kill(signal));
  child.on('close', (code, signal) => {
    onEnd?.(code);
    process.exitCode = code ?? 128 + constants.signals[signal];
  });
};

exports.decode = (line) => Buffer.from(line, 'latin1').toString().trimEnd();
