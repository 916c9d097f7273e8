// Loaded into every Node process of a check, so it does as little as it can until it sees a runner.
const EventEmitter = require('node:events');
const { readFileSync, realpathSync, existsSync } = require('node:fs');

const IMPORTS_NODE_TEST = /(?:from|require\(|import\()\s*['"]node:test['"]/;

function listen() {
  restoreStandIns();
  const given = process.argv[1] ?? '';
  const entry = existsSync(given) ? realpathSync(given) : given;
  if (/[\\/]vitest[\\/]vitest\.mjs$/.test(entry)) return require('./vitest.text.cjs')(entry);
  if (/[\\/](?:jest|jest-cli|react-scripts|craco)[\\/](?:dist[\\/])?(?:bin|scripts)[\\/]/.test(entry))
    require('./jest.text.cjs')();
  require('./assertions.text.cjs');
  if (!/[\\/]node_modules[\\/]/.test(entry)) require('./endings.text.cjs')(entry);
  listenToNodeTest(entry);
}

// A stand-in takes its folder off PATH, but the scripts that npm is about to run need it too.
function restoreStandIns() {
  const bin = `${__dirname}/bin`;
  const { PATH } = process.env;
  if (PATH && !PATH.split(':').includes(bin) && existsSync(bin)) process.env.PATH = `${bin}:${PATH}`;
}

// --test-reporter can't be added blindly: it replaces the default, and fails unless it pairs up with the user's own.
// So this waits for node:test to make its stream of events, and listens there.
function listenToNodeTest(entry) {
  // A file that `node --test` started speaks for itself from its first line.
  const early = process.env.NODE_TEST_CONTEXT && require('./channel.text.cjs').claim();
  const claim = () => early || require('./channel.text.cjs').claim();
  const { init } = EventEmitter;
  let heard = false;
  EventEmitter.init = function (...options) {
    init.apply(this, options);
    if (heard || this.constructor?.name !== 'TestsStream') return;
    heard = true;
    require('./node-test.text.cjs')(
      (event, listener) => EventEmitter.prototype.on.call(this, event, listener),
      entry,
      claim,
    );
  };
  process.on('exit', (code) => {
    if (heard) return;
    if (importsNodeTest(entry)) return code !== 0 && claim()?.({ open: entry });
    // `node --test` counts a file of bare assertions as one test.
    if (early) early(code === 0 ? { file: entry, path: ['the whole file'], outcome: 'passed' } : { open: entry });
  });
}

// A script of bare assertions has no tests to load.
function importsNodeTest(file) {
  try {
    return IMPORTS_NODE_TEST.test(readFileSync(file, 'utf8'));
  } catch {
    return false;
  }
}

if (process.env.GOALSEAL_TESTS === __dirname) listen();
