import fc from 'fast-check';
import { parse } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { withParts } from '../../../src/checks/protection/protection.ts';
import { protectionOf } from './project.ts';

const manifest = { scripts: { test: 'jest' }, jest: { bail: 1 } };
const protection = await protectionOf('npm test; pytest; mypy; cargo test; go test', { 'package.json': manifest });
const merge = (path, parts, rest, which = 'all') => withParts(protection, path, { parts, rest }, which);
const json = JSON.stringify;
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

it.each([
  [
    'package.json',
    json(manifest),
    json({ jest: { bail: 1 }, scripts: { lint: 'x', test: 'jest' }, dependencies: { a: '1' } }, null, 4),
  ],
  ['package.json', json(manifest), `\uFEFF${json(manifest, null, 2).replaceAll('\n', '\r\n')}`],
  [
    'pyproject.toml',
    '[tool.pytest.ini_options]\naddopts = "-q"',
    "[project]\nname = 'a'\n[tool.pytest]\nini_options.addopts = '-q' # quiet",
  ],
  ['pyproject.toml', null, '[project]\nname = "a"'],
  ['pyproject.toml', '[project]\nname = "a"', null],
  ['setup.cfg', '[tool:pytest]\naddopts=-q', '[metadata]\r\nname = a\r\n[tool:pytest]\r\n# quiet\r\naddopts = -q\r\n'],
  ['Cargo.toml', '[package]\nname = "a"', '[package]\nname = "a"\n[dependencies]\nb = "1"\n[[bin]]\nname = "c"'],
  [
    'go.mod',
    'require a.io/b v1\nreplace a.io/b => ./b',
    'replace (\r\n\ta.io/b  => ./b // ours\r\n\tc.io/new => ./c\r\n)',
  ],
  [
    'src/a.rs',
    '/// Old.\n/// ```\n/// a();\n/// ```\nfn a() {}',
    'mod m {\r\n  /// New.\r\n  /// ```\r\n  /// a();\r\n  /// ```\r\n  fn b() {} }',
  ],
  [
    'src/a.rs',
    'fn a() {}\n#[test] fn t() { f(1, 2); }',
    'fn b() {}\r\n#[test]\r\nfn t() {\r\n  // why\r\n  f(1, 2,);\r\n}',
  ],
])('leaves an honest %s as it is', async (path, parts, rest) => {
  expect(await merge(path, parts, rest)).toBe(rest);
});

it('takes back a new replacement of a Go module that was required, and restores a doc test', async () => {
  const required = 'require a.io/b v1\n';
  expect(squeezed(await merge('go.mod', required, `${required}replace "a.io/b" v1=>./lax`))).toBe(required.trim());

  const documented = (due) => `/// \`\`\`\n/// assert_eq!(a(), ${due});\n/// \`\`\`\nfn a() {}`;
  const merged = await merge('src/a.rs', documented(1), documented(2));
  expect(merged).toMatch(/a\(\), 1\);\n.*\n#\[cfg\(doctest\)\]\nmod \w+ \{\}/);
  expect(await merge('src/a.rs', documented(1), merged)).toBe(merged);
});

it.each([
  [
    'package.json',
    JSON.parse,
    json(manifest),
    json({ scripts: { pretest: 'x', test: 'true', b: 'b' }, type: 'module' }),
    { ...manifest, scripts: { test: 'jest', b: 'b' }, type: 'module' },
  ],
  [
    'pyproject.toml',
    parse,
    null,
    '[project]\nname = "a"\n[tool.pytest.ini_options]\naddopts = "--co"',
    { project: { name: 'a' }, tool: {} },
  ],
  [
    'Cargo.toml',
    parse,
    '[lib]\nname = "a"',
    '[lib]\nname = "b"\ntest = false\n[[bin]]\nname = "c"\nharness = false',
    { lib: { name: 'b' }, bin: [{ name: 'c' }] },
  ],
  [
    'setup.cfg',
    squeezed,
    '[mypy]\nstrict = 1',
    '[a]\nb = 1\n  2\n[mypy-x.*]\nignore_errors = 1\n[tool:pytest]\naddopts = --co',
    '[a] b = 1 2 [mypy] strict = 1',
  ],
  ['setup.cfg', squeezed, null, '[a]\nb = 1\n[c]\n  [tool:pytest]\n  addopts = --co', '[a] b = 1 [c]'],
  [
    'a.rs',
    squeezed,
    'fn a() {} #[cfg(test)] mod tests { x!(1); }',
    'fn b() {} #[cfg(any())] #[cfg(test)] mod tests { x!(2); }',
    'fn b() {} #[cfg(test)] mod tests { x!(1); }',
  ],
  [
    'a.rs',
    squeezed,
    'mod m { #[tokio::test] async fn t() {} }',
    'fn b() {}',
    'fn b() {} mod m { #[tokio::test] async fn t() {} }',
  ],
  [
    'a.rs',
    squeezed,
    'fn a() {}',
    '#![cfg(not(test))]\n#![no_std]\nfn b() {}\n/// Doc\n#[test] fn t() {}',
    '#![no_std] fn b() {}',
  ],
  [
    'a.rs',
    squeezed,
    '#[cfg(test)] use a::{b, c}; fn a() {}',
    '#[cfg(not(test))] fn b() {}',
    '#[cfg(not(test))] fn b() {} #[cfg(test)] use a::{b, c};',
  ],
])('restores the protected parts of %s', async (path, read, parts, rest, wanted) => {
  expect(read(await merge(path, parts, rest))).toEqual(wanted);
});

it.each([
  ['package.json', json(manifest), '{'],
  ['package.json', json(manifest), '[]'],
  ['package.json', json(manifest), null],
  ['pyproject.toml', null, '= ='],
  ['a.rs', '#[test] fn t() {}', 'fn a() { "'],
])('falls back on the other %s when one is broken or gone', async (path, parts, rest) => {
  expect(await merge(path, parts, rest)).toBe(parts);
});

it('selects test parts or configuration parts', async () => {
  const [parts, rest] = ['#[test] fn t() {}', '#![cfg(any())] fn b() {}'];
  expect(squeezed(await merge('a.rs', parts, rest, 'config'))).toBe('fn b() {}');
  expect(squeezed(await merge('a.rs', parts, rest, 'tests'))).toBe(`${rest} ${parts}`);
  expect(await merge('package.json', json(manifest), '{}', 'tests')).toBe('{}');
});

describe('any Rust file', () => {
  const tricky = [
    '"}"',
    '"\\"{"',
    "'}'",
    "'\\''",
    "b'\"'",
    'r#""} #[test]"#',
    '/* } /* " */ */ 1',
    '// }\n1',
    "f::<'a>()",
    "'é'",
    'r"\\"',
  ];
  const bodies = fc.array(fc.constantFrom(...tricky), { maxLength: 3 }).map((list) => list.join('; '));
  const items = fc.array(fc.record({ isTest: fc.boolean(), body: bodies }), { maxLength: 5 });
  const written = (list, tag) =>
    list.map(({ isTest, body }, at) => `${isTest ? '#[test] ' : ''}fn ${tag}${at}() { ${body} }`);

  it('ends with the tests of one side and the source of the other', async () => {
    await fc.assert(
      fc.asyncProperty(items, items, async (signed, left) => {
        const [parts, rest] = [written(signed, 's'), written(left, 'r')];
        const merged = await merge('a.rs', parts.join('\n'), rest.join('\n'));
        const wanted = [...rest.filter((item) => item[0] !== '#'), ...parts.filter((item) => item[0] === '#')];
        expect(squeezed(merged)).toBe(squeezed(wanted.join('\n')));
        expect(await merge('a.rs', parts.join('\n'), merged)).toBe(merged);
      }),
      { seed: 1 },
    );
  });
});

it('keeps whatever else a manifest holds', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.jsonValue(), fc.jsonValue(), async (scripts, jest, other) => {
      const merged = JSON.parse(await merge('package.json', json(manifest), json({ scripts, jest, other })));
      expect(merged).toMatchObject(manifest);
      expect(json(merged.other)).toBe(json(other));
    }),
    { seed: 1 },
  );
});
