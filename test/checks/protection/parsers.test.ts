import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { withDoctests } from '../../../src/checks/protection/parts/doctests.ts';
import { formatOf } from '../../../src/checks/protection/parts/formats.ts';
import { withReplacements } from '../../../src/checks/protection/parts/go-mod.ts';
import { withRustParts } from '../../../src/checks/protection/parts/rust.ts';
import { rustTokens } from '../../../src/checks/protection/parts/rust-tokens.ts';
import { callsIn } from '../../../src/checks/protection/shell/calls.ts';
import { Makefile } from '../../../src/checks/protection/tools/makefile.ts';
import { holds } from '../../support/property.ts';
import { protectionOf } from './project.ts';

const name = fc.stringMatching(/^n[a-z0-9_]{0,5}$/);
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 4 });
const newline = fc.constantFrom('\n', '\r\n');

test('the words of a command are those that sh makes', () => {
  const pieces = `a|é|\\ |' b'|"c d"|$A.|"$A"|\${B}|"\${C:-e}"|\${B%/*}|\\$A|'$A'|"\\""`.split('|');
  const word = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
  const lines = fc.sample(fc.array(fc.oneof(word, fc.constant('$TWO')), { minLength: 1 }), { seed: 1, numRuns: 200 });
  const script = `A=x; B=y/z; TWO='1 2'\n${lines.map((words) => `printf '%s|' ${words.join(' ')}`).join('\n')}`;
  const read = callsIn(script, { folder: '.', judges: true }).flatMap(({ args }) => args.slice(1));
  expect([...read, '']).toEqual(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('|'));
});

test('a Makefile gives back its rules, with variables expanded', async () => {
  const rules = fc.dictionary(name, fc.record({ needs: names, words: names }), { minKeys: 1 });
  const property = fc.asyncProperty(rules, fc.constantFrom('=', ':=', '?=', '+='), async (written, operator) => {
    const text = Object.entries(written).map(
      ([target, { needs, words }], at) =>
        `V${at} ${operator} ${words.join(' \\\n  ')}\n${target}: ${needs.join(' ')} # x: y\n\trun $(V${at}) $$HOME\n`,
    );
    const makefile = new Makefile('.', new Map());
    await makefile.read(text.join('define unused\nnot: a rule\nendef\n'), async () => {});
    const wordsIn = (recipe) => makefile.expand(recipe[0]).trim().split(/\s+/);
    expect([...makefile.rules].map(([target, { needs, recipe }]) => [target, needs, wordsIn(recipe)])).toEqual(
      Object.entries(written).map(([target, { needs, words }]) => [target, needs, ['run', ...words, '$HOME']]),
    );
  });
  await fc.assert(property, { seed: 1 });
});

test('Rust tokens come back from between any spaces and comments', () => {
  const tokens = ['a', 'é', 'r#fn', ';', '"}\\""', 'r##"a"#"##', 'br"\\"', "'{'", "'\\''", "b'\"'", '"/*"'];
  const gaps = [' ', '\r\n', ' // }"\n', ' /* /* ) */ " */ '];
  const pairs = fc.array(fc.tuple(fc.constantFrom(...tokens), fc.constantFrom(...gaps)));
  holds(
    fc.property(pairs, (written) => {
      expect(rustTokens(written.flat().join('')).map(({ text }) => text)).toEqual(written.map(([token]) => token));
    }),
  );
});

test('a doc test is put back just if it is gone', () => {
  const source = (list, end) =>
    list
      .map((body) => `  /// Text.\n  /// \`\`\`\n  /// ${body}();\n  /// \`\`\`\nfn f() {}\n`.replaceAll('\n', end))
      .join('');
  holds(
    fc.property(names, names, newline, (signed, left, end) => {
      const bodies = withDoctests(source(signed, '\n'), source(left, end)).match(/\w+(?=\(\);)/g);
      expect(bodies).toEqual([...new Set([...left, ...signed])]);
    }),
  );
});

test('go.mod keeps the replacements of new modules, and of no signed one', () => {
  const rules = (list, to) => list.map((module) => `x.io/${module} => ./${to}`);
  holds(
    fc.property(names, names, fc.boolean(), newline, (signed, left, inBlock, end) => {
      const own = rules(left, 'lax').map((rule) => `${inBlock ? '\t' : 'replace '}${rule} // why`);
      const into = (inBlock ? ['replace (', ...own, ')'] : own).join(end);
      const merged = withReplacements(rules(signed, 'real').join('\nreplace ').replace(/^/, 'replace '), into);
      const added = left.filter((module) => !signed.includes(module));
      expect(merged.match(/\S+ => \S+/g).sort()).toEqual([...rules(signed, 'real'), ...rules(added, 'lax')].sort());
    }),
  );
});

test('INI sections read back as they were written', async () => {
  const ini = await formatOf('setup.cfg');
  const lines = fc
    .array(fc.tuple(name, name, name))
    .map((all) => all.flatMap(([a, b, c]) => [`${a} = ${b}`, `    ${c}`]));
  holds(
    fc.property(fc.dictionary(name, lines), newline, (sections, end) => {
      expect({ ...(ini.read(ini.write(sections, '').replaceAll('\n', end)) as object) }).toEqual({ ...sections });
    }),
  );
});

test('configuration gives its setup files however it is spelled, and none from a comment or another key', async () => {
  const gap = fc.constantFrom('', ' ', '\r\n', " /* setupFiles: ['./other.js'] */ ", " // it's [ './other.js'\n");
  const spelling = [names, fc.constantFrom("'", '"', '`'), fc.constantFrom('', "'", '"'), gap];
  for (const [files, quote, keyQuote, space] of fc.sample(fc.tuple(...spelling), { seed: 1, numRuns: 40 })) {
    const list = files.map((file) => `${quote}./${file}.js${quote}`).join(`,${space}`);
    const text = `module.exports = {${space}a: ['./other.js', '}'], ${keyQuote}setupFiles${keyQuote}:${space}[${list}], b: './other.js' }`;
    const modules = Object.fromEntries([...files, 'other'].map((file) => [`${file}.js`, '']));
    const { config } = await protectionOf('jest', { 'jest.config.js': text, ...modules });
    expect(Object.keys(modules).filter((path) => config.includes(path))).toEqual(files.map((file) => `${file}.js`));
  }
});

test('data that a test names is found, whole or joined from its steps', async () => {
  const glue = fc.constantFrom('/', "', '", "',\n  '", "' / '");
  for (const [steps, between] of fc.sample(fc.tuple(names, glue), { seed: 1, numRuns: 40 })) {
    const path = `${steps.join('/')}.csv`;
    const text = `require('../src/a.js'); read(join('../${path.replaceAll('/', between)}', 'utf8'));`;
    const files = { 'src/a.js': '', 'test/a.test.js': text, [path]: '', 'other.csv': '' };
    const { tests } = await protectionOf('node --test', files);
    expect(tests.filter((pattern) => pattern.endsWith('.csv'))).toEqual([path]);
  }
});

test('text that is made to be slow, or to grow without end, is read', async () => {
  const many = (text) => text.repeat(50_000);
  expect(withDoctests(many('/// ```x\n'), 'a')).toBe('a');
  expect(withReplacements('a', `a => b${many('    ')}c`).trim()).toBe('');
  expect(withRustParts('', `${many('    ')}#[test] fn a() {}`, 'all').trim()).toBe('');
  expect(() => rustTokens(many('r#"" '))).toThrow('never closed');
  const files = {
    Makefile: `${'A := $(A)$(A)x\n'.repeat(40)}a:\n\t$(A); sh a.sh; sh b.sh; sh c.sh; jest\n${many('define a\n')}`,
    'a.sh': 'x=$x$x.;'.repeat(40),
    'b.sh': '$('.repeat(2000),
    'c.sh': many('$('),
    'jest.config.js': many('/* '),
  };
  expect((await protectionOf('make', files)).tools).toEqual(expect.arrayContaining(['unknown', 'jest']));
});

test('on Windows a backslash is part of a path, and a launcher has an extension', async () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  const found = await protectionOf('node tools\\judge.js && .venv\\Scripts\\pytest.exe', { 'tools/judge.js': '' });
  expect(found.config).toContain('tools/judge.js');
  expect(found.tools).toContain('pytest');
  const files = {
    'Gate.cmd': '',
    'tools/état.bat': '',
    'sub/go2.bat': '',
    gradlew: '',
    'gradlew.bat': '',
    'b.bat': '',
  };
  const { config, missing } = await protectionOf('gate.cmd && tools\\état && gradlew && cd sub && call go2', files);
  expect([config.filter((path) => path in files), missing]).toEqual([
    ['Gate.cmd', 'tools/état.bat', 'gradlew.bat', 'sub/go2.bat'],
    [],
  ]);
});
