import { expect, test } from 'vitest';
import { indexTool } from '../../src/tools/index/tool.ts';
import { memoryTool } from '../../src/tools/memory/tool.ts';
import { planTool } from '../../src/tools/plan/tool.ts';
import { restoreTool } from '../../src/tools/results/tool.ts';
import { solveTool } from '../../src/tools/solve/tool.ts';
import { inputSchemaOf } from '../../src/tools/tool.ts';
import { rewindTaskTool, undoTool } from '../../src/tools/undo/tool.ts';
import { CLI } from '../support/scratch.ts';
import { withTool } from './support.ts';

test.each([memoryTool, indexTool, restoreTool, solveTool])('$name takes at most 700 bytes to describe', (tool) => {
  expect((tool.description + JSON.stringify(inputSchemaOf(tool))).length).toBeLessThanOrEqual(700);
});

test('plan, undo and rewind_task together take at most 1,100 bytes in a list of tools', () => {
  const listed = [planTool, undoTool, rewindTaskTool].map((tool) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
  }));
  expect(JSON.stringify(listed).length).toBeLessThanOrEqual(1100);
});

test('a wrong or missing argument is named', async () => {
  const { call } = withTool(memoryTool);
  await expect(call({ command: 'view', path: 7 })).rejects.toThrow('path: Invalid input: expected string');
  await expect(call({ command: 'create', path: 'a.md' })).rejects.toThrow('create needs file_text');
});

test('a model cannot choose the project', async () => {
  const { call, scratch } = withTool(memoryTool);
  await call({ command: 'create', path: 'a.md', file_text: 'x', root: scratch.base });
  expect([scratch.has('.agent/memory/a.md'), scratch.has('../.agent')]).toEqual([true, false]);
});

test("notes and the index are not the agent's change, and the rest of .agent is", async () => {
  const { scratch } = withTool(memoryTool, { 'src/a.js': '' });
  await scratch.sign({ criteria: [{ id: 'made', run: 'test -f src/b.js' }], scope: ['src/**', '.agent/rules.md'] });
  const goalseal = `node '${CLI}'`;
  const agent = scratch.agent(
    `${goalseal} memory create a.md hello && ${goalseal} index create && rm .agent/memory/.gitignore && touch src/b.js .agent/rules.md`,
  );
  expect((await scratch.cli('run', '--agent-cmd', agent)).code).toBe(0);
  const { files } = await scratch.json('diff');
  expect(files.map(({ path }) => path)).toEqual(['.agent/rules.md', 'src/b.js']);
});
