// `go test -exec` and `go run -exec` start their programs through this, in the package's folder.
const { blame, claim } = require('./channel.text.cjs');
const { contains, decode, standIn } = require('./program.text.cjs');

// From Go 1.20, -test.v=test2json puts this before the lines that the testing package itself prints.
const MARK = '\x16';
const OUTCOMES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

function runTests([program, ...args], write) {
  const file = process.cwd();
  const marked = contains(program, 'test2json');
  const wanted = args.findLast((arg) => arg.startsWith('-test.v='))?.slice('-test.v='.length) ?? 'false';
  const running = new Map();
  const ended = [];
  let current;

  function hear(line) {
    const [, verb, name] = line.match(/^\s*(?:===|---) ([A-Z]+):? +(\S+)/) ?? [];
    // A benchmark starts as a test does, but prints no outcome.
    if (verb === 'RUN' && !name.startsWith('Benchmark'))
      running.set(name, { file, path: name.split('/'), parent: parentOf(name) });
    current = running.get(name);
    if (!current || !OUTCOMES[verb]) return;
    ended.push(Object.assign(current, { outcome: OUTCOMES[verb] }));
    running.delete(name);
  }

  // A subtest's own name may hold slashes.
  function parentOf(name) {
    const outer = name.slice(0, Math.max(0, name.lastIndexOf('/')));
    return outer ? (running.get(outer) ?? parentOf(outer)) : undefined;
  }

  function edit(line) {
    const at = marked ? line.indexOf(MARK) : line.search(/^(?:=== | *--- )/);
    if (at === -1) {
      if (current) current.message ??= decode(line.slice(0, 1000));
      return line;
    }
    const own = line.slice(at).replace(MARK, '');
    hear(decode(own));
    if (wanted === 'test2json') return line;
    const verboseOnly = wanted === 'false' ? /^\s*(?:=== |--- (?:PASS|SKIP))/ : /^=== NAME\s*$/;
    return line.slice(0, at) + (verboseOnly.test(own) ? '' : own);
  }

  function onEnd(code) {
    const below = new Map();
    for (const test of ended) {
      for (let outer = test.parent; outer; outer = outer.parent)
        below.get(outer)?.push(test) ?? below.set(outer, [test]);
    }
    const leavesIn = (tests) => tests.filter((test) => !below.has(test));
    for (const [test, inner] of below) if (test.outcome === 'failed') blame(leavesIn(inner), test.message);
    for (const { parent, ...leaf } of leavesIn(ended)) write(leaf);
    if (ended.some(({ outcome }) => outcome === 'failed') || (code === 0 && running.size === 0)) write({ close: file });
  }

  write({ open: file });
  const others = args.filter((arg) => !arg.startsWith('-test.v='));
  standIn([program, `-test.v=${marked ? 'test2json' : 'true'}`, ...others], { stdout: edit, onEnd });
}

const command = process.argv.slice(2);
const write = /\.test(?:\.exe)?$/.test(command[0]) && claim();
if (write) runTests(command, write);
else standIn(command);
