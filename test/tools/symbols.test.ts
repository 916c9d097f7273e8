// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Grammar } from '../../src/tools/index/languages.ts';
import { docCommentOf } from '../../src/tools/index/outline/doc-comment.ts';
import { parse, parseSkeleton, symbolsOf } from '../../src/tools/index/outline/parse.ts';
import { holds } from '../support/property.ts';

/** Pieces of each language that hide brackets in awkward places, and what each declares. */
const PIECES: Partial<Record<Grammar, Record<string, string>>> = {
  typescript: {
    "import { a,\n b } from './{';": '',
    'export async function fare(km = ")"): Promise<{ a: 1 }> {\n  function inner() {}\n  return /[}/]/.test("}") ? 4 / 2 : 0;\n}':
      'function fare',
    'export const rate = (km) => `}\n${{ a: `{` }.a}`, cap = [1][0];': 'function rate, variable cap',
    'const { a, b: renamed, c = 1, ...rest } = load();': 'variable a, variable renamed, variable c, variable rest',
    '/** } */\n@sealed()\nexport default class Meter<T> { tick() {} }': 'class Meter',
    'namespace Taxi {\n  export interface Trip { km: number }\n}': 'module Taxi, interface Trip',
    "type Zone = 'a' | '{'; // {\nenum Band { Day }": 'type Zone, enum Band',
    "test('x', () => { const hidden = 1; });": '',
  },
  tsx: { "export const View = () => {\n  return <p>Don't {a} <b {...c} /></p>;\n};": 'function View' },
  javascript: { 'exports.fare = function () {};\nfunction* trips() {}': 'function fare, function trips' },
  python: {
    '@cache(1)\nasync def fare(\n    km,\n):\n    text = """\ndef not_one():\n"""\n# def nor_this():\n    def inner(): pass':
      'function fare',
    'class Meter(Base):\n    rate = 2\n\n    def tick(self): ...': 'class Meter',
    "RATES: dict[str, int] = {\n    '}': 1,\n}\n#\nlow, high = 1, 2": 'variable RATES, variable low, variable high',
    'try:\n    import fast\nexcept ImportError:\n    def fast(): pass': 'function fast',
  },
  go: {
    "func (m *Meter) Tick(km int) (int, error) {\n\treturn `}`, '}'\n}\nfunc Fare() {}": 'method Tick, function Fare',
    'const (\n\tDay, Night = 1, 2\n)\nvar cap = f(1)': 'constant Day, constant Night, variable cap',
    'type Meter struct {\n\tkm int\n}': 'type Meter',
  },
  rust: {
    "#[inline]\npub(crate) fn fare<'a>(km: &'a str) { let _ = (r#\"}\"{\"#, '}'); }": 'function fare',
    'mod taxi {\n    pub struct Meter(u8);\n    pub trait Tick { fn tick(); }\n}':
      'module taxi, struct Meter, trait Tick',
    'impl Meter { fn inner() {} }\nconst CAP: u8 = 1;\nmacro_rules! km { () => {} }': 'constant CAP, macro km',
  },
  java: {
    '@Tags({"}"})\npublic class Meter { class Inner {} char c = \'}\'; String s = """\n}"""; }': 'class Meter',
    'record Trip(int km) {}\ninterface Tick {}': 'class Trip, interface Tick',
  },
  cpp: {
    '#define OPEN(x) { \\\n  x\n#ifdef A\nstatic char *fare(int km) { return "}"; }\n#endif':
      'macro OPEN, function fare',
    'typedef struct meter { int km; } meter_t;\nstruct meter *shared;\nvoid (*hook)(int);':
      'struct meter, type meter_t, variable shared, variable hook',
    'namespace taxi {\ntemplate <class T> class Trip { void inner(); };\nint Meter::tick() { R"x(})x"; }\n}':
      'module taxi, class Trip, function Meter::tick',
  },
  'c-sharp': {
    'namespace Taxi.Fares\n{\n  [Tag("}")] public class Meter { string s = @"\\""}"; }\n  enum Band { Day }\n}':
      'module Taxi.Fares, class Meter, enum Band',
  },
  ruby: {
    'module Taxi\n  CAP = 1\n  class Meter < Base\n    def inner\n    end\n  end\nend':
      'module Taxi, constant CAP, class Meter',
    "def fare(km)\n  <<-TEXT\nend of line\n  TEXT\nend\ndescribe 'x' do\n  def hidden; end\nend": 'function fare',
  },
};

const named = (symbols: { kind: string; name: string }[] = []) =>
  symbols.map(({ kind, name }) => `${kind} ${name}`).join(', ');

test.each(Object.entries(PIECES))('the skeleton of %s gives what parsing it all gives', async (name, pieces) => {
  const grammar = name as Grammar;
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(Object.entries(pieces)),
      fc.constantFrom('\n', '\n\n\n'),
      async (chosen, gap) => {
        const source = chosen.map(([piece]) => piece + gap).join('');
        const quick = await parseSkeleton(source, grammar);
        expect(named(quick?.symbols)).toBe(chosen.flatMap(([, declared]) => declared || []).join(', '));
        expect(quick).toEqual(await parse(source, grammar));
      },
    ),
    { seed: Number(process.env.SEED ?? 1), numRuns: 30 },
  );
});

test.each([
  ['tsx', 'function a() { return <p>see http://x {b\n}</p>; }\nfunction c() {}', 'function a, function c'],
  ['typescript', 'function a() {}\nfunction half( {', 'function a'],
  ['typescript', 'interface Box<in out T> {}', 'interface Box'],
  ['cpp', 'class TAXI_EXPORT Meter {};\nTAXI_API meter_t* make(int km);', 'class Meter, function make'],
])('%s that misleads the scanner or the grammar still gives its symbols', async (grammar, source, declared) => {
  expect(named(await symbolsOf(source, grammar as Grammar))).toBe(declared);
});

test.each([
  [
    'java',
    '/* Copyright 2020 */\npackage a;\n/**\n * Counts\n * kilometres.\n *\n * More.\n */\nclass A {}',
    'Counts kilometres.',
  ],
  ['python', '#!/usr/bin/python\n# coding: utf-8\n"""Counts kilometres."""\n', 'Counts kilometres.'],
  ['rust', '//! Counts\n//! kilometres.\n', 'Counts kilometres.'],
  ['c-sharp', '/// <summary>\n/// Counts kilometres.\n/// </summary>\n', 'Counts kilometres.'],
  ['ruby', '# frozen_string_literal: true\n', ''],
])('the doc comment of %s passes over licences and settings', (grammar, source, doc) => {
  expect(docCommentOf(source, grammar)).toBe(doc);
});

test.each([
  ['ruby', `def fare; end\n${'  \n'.repeat(60)}CAP = 1\n`, 'function fare, constant CAP'],
  [
    'javascript',
    `function fare() {}\nconst a = ${'`${'.repeat(9000)}1${'}`'.repeat(9000)};`,
    'function fare, variable a',
  ],
  ['cpp', `${'namespace a {'.repeat(9000)}${'}'.repeat(9000)}`, ''],
])('%s that could stall the scan or overflow the stack gives an answer', async (grammar, source, declared) => {
  expect(named(await symbolsOf(source, grammar as Grammar))).toBe(declared);
});

test('a doc comment gives its first paragraph in any style, past a licence', () => {
  const styles = fc.constantFrom(
    ['typescript', '/**\n', ' * ', ' */'],
    ['go', '', '// ', ''],
    ['rust', '', '//! ', ''],
    ['python', '"""\n', '', '"""'],
    ['ruby', '', '# ', ''],
  );
  const lines = fc.array(fc.stringMatching(/^N[a-zé]{1,5}( [a-z]{1,5}){0,3}$/), { minLength: 1, maxLength: 4 });
  holds(
    fc.property(styles, lines, ([language, open, mark, close], first) => {
      const comment = (some) => `${open}${some.map((line) => `${mark}${line}\n`).join('')}${close}\n\n`;
      const source = `${comment(['Copyright'])}${comment([...first, '', 'More.'])}code`;
      expect(docCommentOf(source, language)).toBe(first.join(' '));
    }),
  );
});
