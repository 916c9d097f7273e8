// Loaded into a runner. It kills the process just before or after the KILL_AT-th commit that holds events.
let boundaries = 0;
const reach = () => ++boundaries === Number(process.env.KILL_AT) && process.kill(process.pid, 'SIGKILL');

function watched(sqlite) {
  if (!sqlite?.DatabaseSync) return sqlite;
  function DatabaseSync(...args) {
    const database = new sqlite.DatabaseSync(...args);
    const prepare = database.prepare.bind(database);
    let holdsEvents = false;
    const watch = (sql) => {
      const statement = prepare(sql);
      if (sql !== 'COMMIT' && !sql.startsWith('INSERT INTO events')) return statement;
      const run = (...values) => {
        const isBoundary = sql === 'COMMIT' && holdsEvents;
        holdsEvents = sql !== 'COMMIT';
        if (isBoundary) reach();
        statement.run(...values);
        if (isBoundary) reach();
      };
      return { run };
    };
    return Object.defineProperty(database, 'prepare', { value: watch });
  }
  return { ...sqlite, DatabaseSync };
}

const Module = require('node:module');
const [load, { dlopen }] = [Module._load, process];
Module._load = (name, ...rest) => (name === 'node:sqlite' ? watched(load(name, ...rest)) : load(name, ...rest));
process.dlopen = (addon, ...rest) => {
  dlopen(addon, ...rest);
  addon.exports = watched(addon.exports);
};
