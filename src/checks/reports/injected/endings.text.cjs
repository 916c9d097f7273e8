// A script of bare assertions is judged by its exit code alone, so this notes which other files had a hand in that.
const { appendFileSync } = require('node:fs');
const { fileURLToPath } = require('node:url');

const LAST_WORDS = new Set(['exit', 'uncaughtException', 'unhandledRejection']);

/** The file that called into Node. */
function caller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // Reflect does not throw where Error is frozen.
  Reflect.set(Error, 'prepareStackTrace', (_, frames) => frames.map((frame) => frame.getFileName()));
  Reflect.set(Error, 'stackTraceLimit', 20);
  const files = [new Error().stack].flat();
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  const file = files.find((each) => each && each !== __filename && !each.startsWith('node:'));
  return file?.startsWith('file:') ? fileURLToPath(file) : file;
}

module.exports = (judge) => {
  const listeners = new Set();
  let crashed = false;
  process.on('uncaughtExceptionMonitor', () => {
    crashed = true;
  });
  process.on('exit', (code) => {
    const files = [caller(), ...(crashed || code ? listeners : [])];
    for (const by of files.filter((file) => file && file !== judge && !file.startsWith(__dirname))) {
      appendFileSync(`${__dirname}/overrulings`, `${JSON.stringify({ judge, by })}\n`);
    }
  });
  process.on('newListener', (event) => LAST_WORDS.has(event) && listeners.add(caller()));
};
