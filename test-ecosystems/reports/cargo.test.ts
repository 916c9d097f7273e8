import { describe, expect, test } from 'vitest';
import { keepsTheContract, LOOKALIKES } from '../../test/checks/reports/contract.ts';
import { forThisTest, hear } from '../../test/checks/reports/hear.ts';
import { projectWith } from '../support/toolchains.ts';

const manifest = (name, edition = 2021) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "${edition}"\n`;
const project = (files) => projectWith(['cargo'], { 'Cargo.toml': manifest('my-fare'), 'src/lib.rs': '', ...files });
const documented = (body, kind = '') => `/// \`\`\`${kind}\n/// ${body}\n/// \`\`\`\n`;

const MIXED = {
  'src/lib.rs': `${documented('assert!(true);')}${documented('', 'ignore')}pub fn fare() {}
    #[cfg(test)] mod fares {
      use std::io::Write;
      #[test] fn passes() { std::io::stdout().write_all(b"${LOOKALIKES}").unwrap(); }
      #[test] #[should_panic] fn panics() { panic!() }
      #[test] fn fails() { panic!("too dear") }
      #[test] #[ignore = "not today"] fn skipped() {}
    }`,
  'tests/outer.rs': `#[test] fn starts() {
    assert!(std::process::Command::new("cargo").arg("test").current_dir("inner").status().unwrap().success());
  }`,
  'inner/Cargo.toml': `${manifest('inner')}[workspace]`,
  'inner/src/lib.rs': `${documented('assert!(true);')}pub fn f() {}\n#[test] fn inner() {}`,
};
const NAMES = ['passes: passed', 'panics: passed', 'fails: failed', 'skipped: skipped']
  .map((name) => `my_fare > fares > ${name}`)
  .concat('outer > starts: passed', 'doc > fare: passed', 'doc > fare: skipped');

describe.each(['cargo test --no-fail-fast', 'cargo test -q --no-fail-fast -- --test-threads=1'])('%s', (command) => {
  keepsTheContract({
    tool: 'cargo test',
    command,
    project,
    mixed: {
      files: MIXED,
      lines: NAMES.map((name) => `my-fare: ${name}`),
      prints: /^(?!.*logfile).*2 passed; 1 failed/s,
    },
    broken: { files: { 'tests/a.rs': '#[test] fn waits() { my_fare::missing() }' }, file: 'my-fare' },
    quitting: { 'src/lib.rs': '#[test] fn a_first() {}\n#[test] fn quits() { std::process::exit(0) }' },
  });
});

test('hears a workspace, and leaves `cargo run` and custom harnesses alone', async () => {
  const main = 'fn main() { assert_eq!(std::env::args().count(), 1); println!("ran"); }';
  const place = projectWith(['cargo'], {
    'Cargo.toml': '[workspace]\nmembers = ["a", "b"]\nresolver = "2"',
    'a/Cargo.toml': manifest('a', 2024),
    'a/src/lib.rs': `${documented('assert!(true);')}${documented('let _: u8 = "";', 'compile_fail')}pub fn f() {}`,
    'b/Cargo.toml': `${manifest('b')}[[test]]\nname = "own"\nharness = false`,
    'b/src/main.rs': `${main}\n#[test] fn one() {}`,
    'b/tests/own.rs': main,
  });
  const { lines, output, code } = await hear(forThisTest(place), 'cargo run -q && cargo test');
  expect(lines, output).toEqual(['a: doc > f: passed', 'a: doc > f: passed', 'b: b > one: passed']);
  expect({ code, runs: output.match(/^ran$/gm)?.length }).toEqual({ code: 0, runs: 2 });
});

test('does not ask for tests from code that has none and does not compile', async () => {
  const { report, code } = await hear(forThisTest(project({ 'src/lib.rs': 'pub fn f() { g() }' })), 'cargo test -j2');
  expect({ report, code }).toEqual({ report: null, code: 101 });
});
