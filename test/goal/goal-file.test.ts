import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toJSONSchema } from 'zod';
import { contractSchema } from '../../src/goal/contract/contract.ts';
import { Refusal } from '../../src/goal/refusal.ts';
import { parseYamlFile } from '../../src/goal/yaml/file.ts';
import { parseTask } from '../../src/operations/planning/task-file.ts';
import { taskSchema } from '../../src/planner/schema.ts';
import { holds } from '../support/property.ts';

const START = 'objective: x\ncriteria:\n';
const VALID = `${START}  - { id: a, run: b }\n`;

const parse = (text: string | Buffer) => parseYamlFile(Buffer.from(text), 'goal.yaml', contractSchema);

test.each([
  ['', /:1: objective is missing\. Add `objective:`/],
  [`${START}  - id: a\n    rnu: b\n`, /:4: unknown key "rnu"/],
  [`${START}  - id: a\n`, /:3: .*add `run: COMMAND`/],
  [`${START}\t- id: a\n`, /:3: .*Indent with spaces/],
  [`${VALID}  - { id: a, run: c }\n`, /:4: .*used twice/],
  [`${VALID}objective: y\n`, /:4: .*Keep one/],
  [`${VALID}budget:\n  time: 30\n`, /:5: budget\.time .*with a unit/],
  [`${VALID}budget:\n  usd: $5\n`, /:5: budget\.usd .*without a currency sign/],
  [`${VALID}budget:\n  iterations: -1\n`, /:5: .*1 or more/],
  [`${VALID}budget: { tokens: 2,000,000 }\n`, /:4: /],
  [`${VALID}budget:\n  usd: "5"\n`, /:5: .*Take the quotes off/],
  [VALID.replace('x', ''), /:1: objective has no value/],
  [VALID.replace(' ', '\u00a0'), /:1: .*no-break space/],
  [`\`\`\`yaml\n${VALID}\`\`\`\n`, /:1: .*code fence/],
  [`${VALID}model-keys: [a-b]\n`, /:4: model-keys\[0\] must be a variable's name/],
  [`${START}  - { id: a, run: b, at-most: x }\n`, /:3: criteria\[0\]\.at-most must be a number/],
  ['// Ours.\n{\n  "objective": "x"\n}\n', /:1: A comment starts with "# "/],
  [`${VALID}scope: src\n`, /:4: scope must be a list/],
  [`${VALID}scope:\n  - ../up\n`, /:5: .*relative to the project/],
  [`${VALID}scope:\n  - *.ts\n`, /:5: .*[Qq]uote/],
  [`${START}  - id: a\n    run: ! grep -q TODO a.txt\n`, /:4: .*leading "!"/],
  ['criteria: [{ id: a, run: b }]\nobjective: Fix issue #12\n', /:2: .*Quote the value/],
  ['criteria: [{ id: a, run: b }]\nobjective: Fix: the fares\n', /:2: .*Put quotes/],
])('%j is refused with its line and a fix', (text, message) => {
  expect(() => parse(text)).toThrow(new RegExp(`^goal\\.yaml${message.source}`, 'm'));
});

test('aliases work up to their limit', () => {
  expect(parse(`${START}  - &a { id: a, run: b }\n  - { <<: *a, id: c }\n`).criteria[1]).toEqual({ id: 'c', run: 'b' });
  expect(() => parse(`${VALID}protect: [&a x${', *a'.repeat(5001)}]`)).toThrow(':4: There are over 5000 * references');
});

test('a fault is laid to its own line, whatever comes before it and however lines end', () => {
  const filler = fc.array(fc.constantFrom('', '# é 日本 🙂', '  # note'), { maxLength: 8 });
  holds(
    fc.property(
      filler,
      filler,
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\ufeff'),
      (a, b, end, bom) => {
        const lines = [...a, 'objective: 🙂', 'criteria:', '  - id: a', ...b, '    run: b', '    timeout: 5'];
        expect(() => parse(bom + lines.join(end))).toThrow(`goal.yaml:${lines.length}: criteria[0].timeout must`);
      },
    ),
    50,
  );
});

test('a file that is not UTF-8 is refused, not misread', () => {
  expect(() => parse(Buffer.from(VALID.replace('x', 'é'), 'latin1'))).toThrow('not UTF-8');
});

test('text stays as typed where YAML would make it a number or a truth value', () => {
  expect(parse(`${START}  - { id: 1.0, run: false }\n`).criteria).toEqual([{ id: '1.0', run: 'false' }]);
});

test('JSON is a valid goal file', () => {
  expect(parse(JSON.stringify(parse(VALID), null, '\t'))).toEqual(parse(VALID));
});

test('no slip of the keyboard gives anything but a contract or a refusal', () => {
  const slips = fc.array(fc.tuple(fc.nat(VALID.length), fc.constantFrom(...'{}[]:,-*&!|>\'"#%@?\n\t ~', '<<: ')), {
    maxLength: 4,
  });
  holds(
    fc.property(slips, (edits) => {
      try {
        return (
          parse(edits.reduce((text, [at, key]) => text.slice(0, at) + key + text.slice(at), VALID)).criteria.length > 0
        );
      } catch (error) {
        return error instanceof Refusal && /^goal\.yaml:\d+: /.test(error.message);
      }
    }),
  );
});

test('the published schema is current (npm run schema)', () => {
  const published = JSON.parse(readFileSync('schema/goal.schema.json', 'utf8'));
  expect(published).toEqual(toJSONSchema(contractSchema, { io: 'input', target: 'draft-7' }));
});

test('the quick reader of JSON tasks agrees with the careful one', async () => {
  const name = fc.string({ unit: fc.constantFrom(...'a":\\ é#'), minLength: 1, maxLength: 3 });
  const tasks = fc.sample(fc.tuple(name, name, fc.constantFrom('', '"want": [], ')), { seed: 1, numRuns: 60 });
  for (const [id, fact, repeat] of tasks) {
    const task = { facts: [], want: [fact], actions: [{ id, gives: [fact] }] };
    const bytes = Buffer.from(`{${repeat}${JSON.stringify(task).slice(1)}`);
    const careful = async () => parseYamlFile(bytes, 'task', taskSchema);
    expect(await parseTask(bytes, 'task').catch(String)).toEqual(await careful().catch(String));
  }
});
