// Cargo starts its programs through this, after any runner of the user's own.
const { spawnSync } = require('node:child_process');
const { existsSync, readFileSync } = require('node:fs');
const { claim } = require('./channel.text.cjs');
const { contains, decode, standIn } = require('./program.text.cjs');

const TEST_PROGRAM = /[\\/]([^\\/]+)-[0-9a-f]{16}(?:\.exe)?$/;
// A line of the log is an outcome, perhaps a reason, and the name.
const LOGGED = /^(ok|failed|ignored)\b[^\n]* (\S+)$/gm;
const OUTCOMES = { ok: 'passed', failed: 'failed', ignored: 'skipped' };

function runTests(command, at, write) {
  const file = process.env.CARGO_PKG_NAME;
  const target = command[at].match(TEST_PROGRAM)[1];
  const log = `${__dirname}/${process.hrtime.bigint()}-${process.pid}.log`;
  const [program, ...args] = command.toSpliced(at + 1, 0, '--list');
  const listing = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 25 }).stdout ?? '';
  const unfinished = new Set(listing.match(/^\S+(?=: test\r?$)/gm));

  const messages = new Map();
  let panicked;

  // A panic's message is on the line after its place.
  function stdout(line) {
    if (unfinished.has(panicked)) messages.set(panicked, decode(line.slice(0, 1000)));
    panicked = line.startsWith("thread '") && decode(line).split("'")[1];
    return line;
  }

  function onEnd(code) {
    let failed = false;
    for (const [, word, name] of (existsSync(log) ? readFileSync(log, 'utf8') : '').matchAll(LOGGED)) {
      if (!unfinished.delete(name)) continue;
      failed ||= word === 'failed';
      write({ file, path: [target, ...name.split('::')], outcome: OUTCOMES[word], message: messages.get(name) });
    }
    if (failed || (code === 0 && unfinished.size === 0)) write({ close: file });
  }

  write({ open: file });
  // The log is libtest's only stable channel that tests don't print to.
  const stderr = (line) => (line.startsWith('warning: `--logfile` is deprecated') ? '' : line);
  standIn(command.toSpliced(at + 1, 0, '--logfile', log), { stdout, stderr, onEnd });
}

const command = process.argv.slice(1);
const at = command.findIndex((word) => TEST_PROGRAM.test(word) && existsSync(word));
const runsTests = at !== -1 && !command.some((word) => /^(?:--list|--bench|--logfile|--help|-h)\b/.test(word));
// A target with `harness = false` wouldn't know the options.
const write = runsTests && contains(command[at], 'RUST_TEST_NOCAPTURE') && claim();
if (write) runTests(command, at, write);
else standIn(command);
