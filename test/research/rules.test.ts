import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WITHHELD } from '../../src/guard/screen.ts';
import { codeTrail } from '../../src/research/dossier/trails/code.ts';
import { crossCheck } from '../../src/research/evidence/cross-check.ts';
import { originsOf, qualityOf } from '../../src/research/evidence/provenance.ts';
import { bearsOut, findQuote } from '../../src/research/evidence/quotes.ts';
import { compare, statementOf } from '../../src/research/evidence/statements.ts';
import { dayOf, readDocument } from '../../src/research/reading/document.ts';
import { passagesOf } from '../../src/research/reading/passages.ts';
import type { Source } from '../../src/research/records/record.ts';
import { project } from '../support/project.ts';
import { holds } from '../support/property.ts';
import { finding } from './support.ts';

const TEXT = `It “can’t” last\n  115 days — or so (they say). The fare is now 12.50 euros. You really can't go.\n\n${WITHHELD}`;

test.each([
  ['It "can\'t" last 115 days - or so (they', 'It “can’t” last\n  115 days — or so (they'],
  ['15 days — or so', null],
  ['The fare is now 12', null],
  ['euros. You really can', null],
  ['The fare is … 12.50 euros', null],
  ['the fare is now', null],
  ['The fare is', null],
  ['passage reads as instructions', null],
])('the quotation %j is found as %j', (quote, found) => {
  expect(findQuote(quote, TEXT)).toBe(found);
});

test('any run of words is found, and what is found is always in the source', () => {
  const word = fc.stringMatching(/^[a-z]{1,5}[-.*'"()[\]\\$+?^|{}/]{0,2}$/);
  holds(
    fc.property(fc.array(word, { minLength: 8, maxLength: 20 }), fc.string({ unit: 'binary' }), (words, other) => {
      const text = words.join(' \n');
      expect(findQuote(words.slice(1, 7).join(' '), text)).toBe(words.slice(1, 7).join(' \n'));
      expect(text).toContain(findQuote(other, text) ?? '');
    }),
  );
});

test.each([
  ['The job retries three times.', 'A job retried 3 times', 'agree'],
  ['The job retries 3 times.', 'The job retries 5 times.', 'contradict'],
  ['The job retries.', "The job doesn't retry.", 'contradict'],
  ['It freezes at 5 degrees.', 'It freezes at -5 degrees.', null],
  ['The job does not retry 3 times.', 'The job does not retry 5 times.', null],
  ['Node 20 has a test runner.', 'Node 22 has a test runner.', null],
  ['Plan A costs 5 euros.', 'Plan B costs 7 euros.', null],
  ['Rust is faster than Go.', 'Go is faster than Rust.', null],
  ['The ferry sails to Lumen.', 'The ferry sails from Lumen.', null],
])('%j and %j: %s', (one, other, verdict) => {
  expect(compare(statementOf(one), statementOf(other))).toBe(verdict);
});

function source(place: string, text = `${place.length} ${place}`, kind: Source['kind'] = 'web'): Source {
  const quality = qualityOf({ kind, place }, ['trusted.example']);
  return { id: place, kind, place, text, quality, title: '', date: null, readAt: '', digest: '' };
}

test.each([
  ['https://docs.trusted.example/a', 'primary'],
  ['https://untrusted.example/a', 'published'],
  ['https://agency.gov.uk/a', 'primary'],
  ['https://agency.gov.example/a', 'published'],
  ['https://old.reddit.com/r/a', 'informal'],
  ['https://reddit.com./r/a', 'informal'],
  ['https://code.example/a/b/issues/1', 'informal'],
])('%s is %s', (place, quality) => {
  expect(source(place).quality).toBe(quality);
});

test('a site, and the project, each speak once', () => {
  const pages = [
    'https://a.co.uk/',
    'https://news.a.co.uk/x',
    'https://b.co.uk/',
    'https://c.github.io/',
    'https://d.github.io/',
  ];
  const sources = [
    ...pages.map((place) => source(place)),
    source('a.ts', 'x', 'code'),
    source('adr/1.md', 'y', 'decision'),
  ];
  expect([...originsOf(sources).values()]).toEqual([pages[0], pages[0], ...pages.slice(2), 'a.ts', 'a.ts']);
});

test('a date in the future is no date', () => {
  expect(['2020-02-03T10:00:00Z', '2999-01-01', 'soon'].map(dayOf)).toEqual(['2020-02-03', null, null]);
});

const [A, B] = ['https://a.example/', 'https://b.example/'];
const LONG = 'the old ferry that sails from the north quay to the island each morning takes 45 minutes in fair weather';

function check(claims: ReturnType<typeof finding>[], isSame = false) {
  const sources = [source(A), source(B)];
  const grounds = { question: '', sources: new Map(sources.map((one) => [one.id, one])), origins: originsOf(sources) };
  return crossCheck(claims, { same: isSame ? [claims] : [], opposed: [] }, grounds);
}

test.each([
  ['the trip takes 45 minutes', 'allow 45 minutes for it', 'high'],
  ['the trip takes 45 minutes', 'the trip takes 50 minutes', 'medium'],
  ['the trip takes 45 minutes', 'our cookies are delicious', 'medium'],
  [LONG, `They say ${LONG}`, 'medium'],
  ['the trip takes a while', 'the trip takes 50 minutes', 'low'],
])('"It takes 45 minutes" on %j and %j is %s', (one, other, grade) => {
  expect(check([finding('It takes 45 minutes.', [A, one], [B, other])]).findings).toMatchObject([{ grade }]);
});

test('calling two claims the same does not hide their contradiction', () => {
  const claims = [
    finding('It takes 45 minutes.', [A, 'it takes 45 minutes']),
    finding('It takes 50 minutes.', [B, 'it takes 50 minutes']),
  ];
  expect(check(claims, true).contradictions).toEqual([{ sides: ['F1', 'F2'], winner: null, settledBy: 'unresolved' }]);
});

test.each([
  ['Logs are kept for 30 days.', 'Logs are kept for 90 days.', 'Are logs kept for 90 days?', false],
  ['Logs are kept for 30 days.', 'Logs are kept for 30 days.', 'Are logs kept for 90 days?', true],
  ['Such a ride costs 20 euros.', 'A ride of 10 km costs 20 euros.', 'What does a ride of 10 km cost?', true],
  ['It gets 30 months of support.', 'Node 20 gets support.', 'Does Node 20 get support?', true],
])('a question cannot supply the answer: "%s" for "%s"', (quote, claim, question, expected) => {
  expect(bearsOut(quote, claim, question)).toBe(expected);
});

test('a page on disk is read in the encoding that it declares, and other text as UTF-8', () => {
  const text = '<meta charset="windows-1252">café';
  const { root } = project({ 'a.html': Buffer.from(text, 'latin1'), 'a.md': text });
  expect(['a.html', 'a.md'].map((name) => readDocument(name, root, root).text)).toEqual(['café', text]);
});

test('passages are short, can be quoted, and in order make up the text', () => {
  const sentence = fc.tuple(
    fc.constantFrom('Night fares rise', '票价规则', 'Trams (😀) cost 1.50'),
    fc.constantFrom('. ', '.\n', '.\n\n'),
  );
  holds(
    fc.property(fc.array(sentence, { size: 'medium' }), (sentences) => {
      const text = sentences.map(([words, end]) => `${words} again today${end}`).join('');
      const passages = passagesOf(source(A, text)).map((passage) => passage.text);
      expect(passages.join(' ').match(/\S+/g)).toEqual(text.match(/\S+/g));
      for (const passage of passages) expect(findQuote(passage, text)?.split(/\s+/)).toEqual(passage.split(/\s+/));
    }),
    50,
  );
});

test('two sentences that differ only in an amount agree if it is the same, however it is written', () => {
  const saying = (amount: string) => statementOf(`We keep logs for ${amount} days in Node 20.`);
  holds(
    fc.property(fc.nat(1e7), fc.nat(2), (amount, more) => {
      const verdict = compare(saying(amount.toLocaleString('en')), saying(String(amount + more)));
      expect(verdict).toBe(more === 0 ? 'agree' : 'contradict');
    }),
  );
});

test('a file is imported or mentioned by just those that name it, at the right line', async () => {
  const forms = fc.constantFrom(
    ['x.ts', "import { a } from './NAME.js';", 'imports'],
    ['x.js', 'const a = require("./NAME");', 'imports'],
    ['x.ts', "await import('../src/NAME.ts');", 'imports'],
    ['x.md', 'See `src/NAME.ts`.', 'mentions'],
    ['x.ts', "import './NAME2.ts'; // src/NAME.tsx", null],
  );
  const cases = fc.tuple(fc.stringMatching(/^n[a-z$+-]{0,5}$/), forms, fc.nat(5), fc.constantFrom('\n', '\r\n'));
  for (const [stem, [file, form, relation], above, newline] of fc.sample(cases, { seed: 1, numRuns: 50 })) {
    const [name, user] = [`src/${stem}.ts`, `src/${file}`];
    const files = new Map([
      [name, ''],
      [user, newline.repeat(above) + form.replaceAll('NAME', () => stem)],
    ]);
    const [leads] = await codeTrail({ files, index: new Map(), run: { signal: {} } })([{ type: 'file', name }]);
    expect(leads).toMatchObject(relation ? [{ relation, at: `${user}:${above + 1}` }] : []);
  }
});
