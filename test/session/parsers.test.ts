import { appendFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { readMeter, startMeter } from '../../src/agents/transcripts.ts';
import { readScript } from '../../src/checks/shell-screen/script.ts';
import { weaknessOf } from '../../src/checks/shell-screen/weakness.ts';
import { audit, type ToolResult } from '../../src/goal/session/audit.ts';
import { controlOf, typedCommand } from '../../src/goal/session/control.ts';
import { parseGoalNote, renderGoalNote } from '../../src/goal/session/goal-note.ts';
import { patchedIn } from '../../src/goal/session/patch.ts';
import { HOOK_EVENTS, HOOK_HOSTS } from '../../src/hosts/hooks/events.ts';
import { createGoalNote } from '../../src/operations/session/goal-notes.ts';
import { quoted } from '../../src/process/quote.ts';
import { holds } from '../support/property.ts';
import { Scratch } from '../support/scratch.ts';
import { hook, person } from './support.ts';

const scratch = new Scratch({});
afterAll(() => scratch.remove());

const word = fc.constantFrom('fare', 'é', '12', '$5', '(a)', '`b`', '#', '-', '*', '"c"', "it's", 'run:', '&&');
const sentence = fc.array(word, { maxLength: 6 }).map((words) => ['Make', ...words].join(' '));

describe('a goal note', () => {
  test('reads back as it was written, with any line ends', () => {
    const outline = fc.record(
      {
        objective: fc.array(sentence, { minLength: 1 }).map((lines) => lines.join('\n')),
        criteria: fc.array(fc.record({ text: sentence, run: sentence }, { requiredKeys: ['text'] })),
        constraints: fc.array(sentence),
        tokens: fc.integer({ min: 1 }),
      },
      { requiredKeys: ['objective', 'criteria', 'constraints'] },
    );
    holds(
      fc.property(outline, fc.constantFrom('\n', '\r\n'), (given, lineEnd) => {
        expect(parseGoalNote(renderGoalNote('a', given).replaceAll('\n', lineEnd))).toEqual(given);
      }),
    );
  });

  test.each([
    ['200,000 tokens', 200_000],
    ['**50k**', 50_000],
    ['1.5 million tokens at most', 1_500_000],
    ['- 8 hours\n- 2M tokens', 2_000_000],
    ['None.', undefined],
  ])('has a budget of %j', (budget, tokens) => {
    expect(parseGoalNote(`# A\n## Budget\n${budget}`).tokens).toBe(tokens);
  });

  test.each(['2 hours', '$5', '30 minutes'])('refuses a budget of %s', (budget) => {
    expect(() => parseGoalNote(`# A\n## Budget\n${budget}`)).toThrow('not a number of tokens');
  });

  test('keeps criteria that stand under headings of their own', () => {
    const { criteria, objective } = parseGoalNote('# A\n## Done when\n### Server\n- One\n## Notes\nMore.');
    expect([criteria, objective]).toEqual([[{ text: 'One' }], '## Notes\nMore.']);
  });

  test('is not written with a command that would change in it', () => {
    const outline = { objective: 'Go', criteria: [{ text: 'Built', run: 'cd a\nmake' }] };
    expect(() => createGoalNote(person(scratch), outline)).toThrow('would not read back');
  });
});

test('an objective comes through a typed command whole', () => {
  holds(
    fc.property(fc.constantFrom('/goalseal:goal', ' $goalseal-goal', '/goal'), sentence, (command, objective) => {
      const { name = '', args = '' } = typedCommand(`${command}\n${objective} `, true) ?? {};
      expect(controlOf(name, args)).toEqual({ verb: 'create', objective });
    }),
  );
});

test("a patch's files are found, and no line of their content is taken for one", () => {
  const header = fc.constantFrom('*** Add File', '  *** Update File', '*** Delete File', '*** Move to');
  holds(
    fc.property(fc.array(fc.tuple(header, sentence)), fc.constantFrom('\n', ' \r\n'), (files, lineEnd) => {
      const lines = files.flatMap(([start, path]) => [`${start}: ${path}`, '+*** Add File: other']);
      expect(patchedIn(lines.join(lineEnd))).toEqual(files.map(([, path]) => path));
    }),
  );
});

test('wrappers change neither the words of a command nor what its success shows', () => {
  const wrapper = fc.constantFrom('env A=1', 'sudo -u me', 'timeout -k 1 5', 'nice -n 3', 'flock lock', 'sh -c');
  const program = fc.constantFrom('echo', 'check');
  holds(
    fc.property(fc.array(wrapper, { maxLength: 4 }), program, fc.array(word), (wrappers, name, args) => {
      const wrap = (inner: string, outer: string) => `${outer} ${outer === 'sh -c' ? quoted([inner]) : inner}`;
      const command = wrappers.reduce(wrap, quoted([name, ...args]));
      expect(readScript(command, {})).toMatchObject({ programs: [{ name, args }], isOpaque: false });
      expect(weaknessOf(command) === null).toBe(name === 'check');
    }),
  );
});

test("a transcript's tokens add up however it is cut, and whatever else is in it", () => {
  const gauge = { host: 'claude', transcript: scratch.path('transcript.jsonl') };
  const stray = fc.record({ type: fc.constant('user'), message: fc.option(fc.record({ content: fc.jsonValue() })) });
  holds(
    fc.property(fc.array(fc.tuple(fc.nat(9999), stray)), fc.integer({ min: 100, max: 900 }), (calls, step) => {
      const rows = calls.flatMap(([output, other], id) => [
        { type: 'assistant', message: { id: `é${id}`, usage: { output_tokens: 1 } } },
        { ...other, tokens: 7 },
        { type: 'assistant', message: { id: `é${id}`, usage: { output_tokens: output } } },
      ]);
      const bytes = Buffer.from(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      writeFileSync(gauge.transcript, '');
      let meter = startMeter(gauge);
      for (let at = 0; at < bytes.length; at += step) {
        appendFileSync(gauge.transcript, bytes.subarray(at, at + step));
        meter = readMeter(gauge, meter);
      }
      expect(meter.fresh).toBe(calls.reduce((sum, [output]) => sum + output, 0));
    }),
    40,
  );
});

test('a payload of any shape is answered with no complaint where there is no goal', async () => {
  const keys = 'tool_name tool_input tool_response toolName toolArgs toolResult tool input prompt workspace_roots text';
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('Bash', 'apply_patch', '{"command":1}'));
  const payloads = fc.sample(fc.dictionary(fc.constantFrom(...keys.split(' ')), value), { seed: 1, numRuns: 10 });
  const ids = { session_id: 'a', sessionId: 'a', conversation_id: 'a' };
  for (const host of HOOK_HOSTS)
    for (const { event } of HOOK_EVENTS[host].filter(({ moment }) => moment !== 'command'))
      for (const payload of payloads)
        expect(JSON.stringify(await hook(scratch, host, { ...ids, ...payload }, event))).not.toContain('goalseal');
});

test.each([
  ['other', 'C:\\work\\docs\\a.md', 'docs/a.md'],
  ['other', 'C:\\work\\a.md', 'c:/work/a.md'],
  ['shell', 'cd "C:\\work" && npm test', 'npm test'],
  ['shell', 'cd /c/work && npm test', 'npm test'],
] as const)('on Windows, the %s result %s is cited as %s', (kind, subject, result) => {
  const results: ToolResult[] = [{ at: 1, tool: 'Tool', kind, subject, ok: true }];
  const record = { results, root: 'C:\\work', lastEdit: { at: 0, path: '' }, weaknessOf };
  expect(audit([{ id: 'a', text: 'A' }], [{ criterion: 'a', result }], record).findings).toMatchObject([
    { verdict: 'met' },
  ]);
});
