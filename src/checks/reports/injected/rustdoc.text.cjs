// Cargo starts rustdoc through this. A doc test's own output is captured, so rustdoc's lines can be trusted.
const { claim } = require('./channel.text.cjs');
const { decode, standIn } = require('./program.text.cjs');

const RESULT = /^test (.+?) - (?:(.+) )?\(line \d+\)(?: - [a-z ]+)? \.\.\. (ok|FAILED|ignored)/;
const OUTCOMES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

function runTests(command, write) {
  let inResults = false;
  function edit(line) {
    if (/^(?:running \d+ tests?|failures:|successes:)\s*$/.test(line)) inResults = line.startsWith('running');
    const [, source, item, word] = (inResults && decode(line).match(RESULT)) || [];
    // Without its modules, since an example moves with the item that it documents.
    const name = item?.replace(/^(?:[a-z_]\w*::)+/, '') || source;
    if (word) write({ file: process.env.CARGO_PKG_NAME, path: ['doc', name], outcome: OUTCOMES[word] });
    return line;
  }
  // Under -q there would be only dots.
  const format = command.some((word) => word.includes('--format')) ? [] : ['--test-args', '--format=pretty'];
  standIn([...command, ...format], { stdout: edit });
}

const command = process.argv.slice(2);
const write = command.includes('--test') && claim();
if (write) runTests(command, write);
else standIn(command);
