// The code under test shares node:assert with the tests, so this notes any function of it that ends up replaced.
const assert = require('node:assert');
const { appendFileSync } = require('node:fs');

const originals = [assert, assert.strict].flatMap((library) =>
  Object.entries(Object.getOwnPropertyDescriptors(library))
    .filter(([, { value }]) => typeof value === 'function')
    .map(([name, { value }]) => ({ library, name, value })),
);

process.on('exit', () => {
  for (const { library, name, value } of originals) {
    if (library[name] !== value) appendFileSync(`${__dirname}/overrulings`, `{"replaced":"assert.${name}"}\n`);
  }
});
