import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { LOCKFILES } from '../../../src/workspace/lent/node/lockfiles.ts';
import { readDistribution } from '../../../src/workspace/lent/python/distributions.ts';
import { keysOf, readDeclared } from '../../../src/workspace/lent/python/requirements.ts';
import { project } from '../../support/project.ts';
import { holds } from '../../support/property.ts';

const version = fc.tuple(fc.nat(20), fc.nat(20), fc.integer({ min: 1, max: 20 })).map((parts) => parts.join('.'));
const pinsNamed = (name, source) =>
  fc.uniqueArray(fc.record({ name: fc.stringMatching(name), version, source }), { selector: (pin) => pin.name });
const yaml = (value) => stringify(value, { singleQuote: true });
const keyed = (pins, entry) => Object.fromEntries(pins.map(entry));

// Each entry also needs a package called "version", which must not be taken for its own.
const dependencies = { version: '9.9.9' };
const WRITERS = {
  'package-lock.json': (pins) =>
    JSON.stringify({
      packages: keyed(pins, ({ name, version, source }) => [`node_modules/${name}`, { version, integrity: source }]),
    }),
  'npm-shrinkwrap.json': (pins) =>
    JSON.stringify({
      dependencies: keyed(pins, ({ name, version, source }) => [name, { version, integrity: source }]),
    }),
  'pnpm-lock.yaml': (pins) =>
    yaml({
      packages: keyed(pins, ({ name, version, source }) => [
        `${name}@${version}(peer@1.0.0)`,
        { resolution: { integrity: source }, dependencies: { ...dependencies } },
      ]),
    }),
  'yarn.lock': (pins) =>
    pins
      .map(
        ({ name, version, source }) =>
          `"${name}@^1", "${name}@*":\n  dependencies:\n    version "9.9.9"\n  version "${version}"\n  integrity ${source}\n`,
      )
      .join('\n'),
  'bun.lock': (pins) =>
    pins.map(({ name, version, source }) => `    "${name}": ["${name}@${version}", "", {}, "${source}"],\n`).join(''),
};

test.each(Object.keys(LOCKFILES))('%s gives back its entries, with either line ending', (file) => {
  const pins = pinsNamed(/^(@[a-z]{1,3}\/)?[a-z][a-z.-]{0,6}$/, fc.stringMatching(/^sha512-[A-Za-z0-9+/]{6}==$/));
  holds(
    fc.property(pins, fc.constantFrom('\n', '\r\n'), (written, end) => {
      expect(LOCKFILES[file](WRITERS[file](written).replaceAll('\n', end), '.')).toMatchObject(
        written.map((pin) => ({ ...pin })),
      );
    }),
    50,
  );
});

test('requirements give back their pins, however they are dressed', async () => {
  const { root } = project({ 'requirements.txt': '' });
  const ending = fc.constantFrom('', ' # why', ' ; python_version < "4"', ' \\\r\n  --hash=sha256:ab', '\r');
  const pins = pinsNamed(/^[a-z]{1,4}(-[a-z]{1,4})?$/, fc.constant(''));
  const property = fc.asyncProperty(pins, fc.constantFrom('', '[a, b]', ' '), ending, async (written, extras, end) => {
    const lines = written.map(
      ({ name, version }) => `${name.toUpperCase().replace('-', '_')}${extras}==${version}${end}`,
    );
    const texts = { 'requirements.txt': '\uFEFF-r more.txt', 'more.txt': lines.join('\n') };
    expect((await readDeclared(root, ['.'], async (path) => texts[path] ?? null, false)).pins).toEqual(written);
  });
  await fc.assert(property, { seed: 1 });
});

test('text that is made to be slow is read', () => {
  expect(keysOf(`a${' '.repeat(300_000)}b`)).toEqual([]);
  expect(keysOf(`/${'a'.repeat(300_000)}`)).toEqual([]);
  expect(LOCKFILES['pnpm-lock.yaml'](`packages:\n  a@1.0.0${'('.repeat(300_000)}`, '.')).toMatchObject([{ name: 'a' }]);
});

test('a RECORD gives back each file with its hash, quoted as CSV is', async () => {
  const scratch = project();
  const row = fc.tuple(
    fc.stringMatching(/^[a-z][a-z é,"]{0,6}\.py$/),
    fc.option(fc.stringMatching(/^[\w-]{43}$/), { nil: undefined }),
  );
  const record = fc.tuple(fc.uniqueArray(row, { selector: ([file]) => file }), fc.constantFrom('\n', '\r\n'));
  for (const [rows, newline] of fc.sample(record, { seed: 1, numRuns: 50 })) {
    const cell = (file) => (/[,"]/.test(file) ? `"${file.replaceAll('"', '""')}"` : file);
    const lines = rows.map(([file, hash]) => `${cell(file)},${hash ? `sha256=${hash},12` : ','}${newline}`);
    scratch.write({ 'a-1.dist-info/RECORD': lines.join('') });
    expect([...(await readDistribution(scratch.root, { name: 'a', folder: 'a-1.dist-info' })).files]).toEqual(rows);
  }
});
