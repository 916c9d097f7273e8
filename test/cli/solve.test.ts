import { expect, test } from 'vitest';
import { gripper } from '../../bench/planner/tasks.ts';
import { parseYamlFile } from '../../src/goal/yaml/file.ts';
import { parseTask } from '../../src/operations/planning/task-file.ts';
import { taskSchema } from '../../src/planner/schema.ts';
import { project } from '../support/project.ts';

const TASK = `want: [live]
actions:
  - { id: publish, needs: [built], gives: [live], cost: 0.2 }
  - { id: build, gives: [built], cost: 0.1 }
`;

test('solve prints the cheapest plan, from a file or stdin', async () => {
  const scratch = project({ 'task.yaml': TASK });
  const stdout = '1. build\n2. publish\nCost 0.3 in 2 steps. No plan is cheaper.\n';
  expect(await scratch.cli('solve', 'task.yaml')).toMatchObject({ code: 0, stdout });
  const piped = await scratch.launch(['solve', '-', '--json'], { input: TASK }).ended;
  expect(JSON.parse(piped.stdout)).toMatchObject({ cost: 0.3, steps: ['build', 'publish'] });
});

test('with no plan it exits 1, and the name of the fact cannot steer the terminal', async () => {
  const scratch = project({ 'task.json': JSON.stringify({ want: ['key\x1b[2J'], actions: [] }) });
  const stdout = 'No plan exists. Nothing gives "key\\u001b[2J", which is wanted.\n';
  expect(await scratch.cli('solve', 'task.json')).toMatchObject({ code: 1, stdout });
});

test('a limit gives an unproved plan or exit 4, and a bad one is refused', async () => {
  const scratch = project({ 'task.json': JSON.stringify(gripper(20)) });
  expect(await scratch.json('solve', 'task.json', '--memory', '300KB')).toMatchObject({ optimal: false });
  expect((await scratch.cli('solve', 'task.json', '--memory', '1KB')).code).toBe(4);
  expect((await scratch.cli('solve', 'task.json', '--time', '5')).code).toBe(2);
});

test.each([
  [TASK.replace('id: build', 'id: publish'), 'task:4: actions[1].id repeats the id of actions[0]'],
  [TASK.replace('0.1', '-1'), 'task:4: actions[1].cost must be a number from 0'],
  [TASK.replace('0.1', '.nan'), 'task:4: actions[1].cost must be a number from 0'],
  [TASK.replace('needs', 'need'), 'Did you mean "needs"?'],
  [`${TASK}want: []`, 'Keep one of the two'],
  ['{"want": ["a"], "actions": [], "want": []}', 'Keep one of the two'],
  ['actions: []\nwant:\n  - fix #12', 'YAML drops the text'],
  [TASK + ' '.repeat(5 << 20), 'larger than 4 MiB'],
])('bad file %# is refused with its cause', async (text, cause) => {
  await expect(parseTask(Buffer.from(text), 'task')).rejects.toThrow(cause);
});

test.each([
  `\ufeff${JSON.stringify(gripper(1), null, 2).replaceAll('\n', '\r\n')}`,
  '{"facts": [1.0, true], "want": [" a "], "actions": [{"id": "a", "cost": 1e2}]}',
  '{"want": ["a\\": b"], "actions": []}',
])('the quick reader agrees with the careful one on file %#', async (text) => {
  const bytes = Buffer.from(text);
  expect(await parseTask(bytes, 'task')).toEqual(parseYamlFile(bytes, 'task', taskSchema));
});
