import { expect, test } from 'vitest';
import { goalFile, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

test("report --out replaces an earlier report or an empty file, and asks before it replaces the user's", async () => {
  const source = '<!doctype html>\n<title>goalseal</title>\n';
  const scratch = await signed({}, { 'src/index.html': source, '../empty.html': '' });
  for (let repeat = 0; repeat < 2; repeat++)
    expect((await scratch.cli('report', '--out', '../empty.html')).code).toBe(0);

  const refused = await scratch.cli('report', '--out', 'src/index.html');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a goalseal report') });
  expect(scratch.read('src/index.html')).toBe(source);
  await scratch.cli('report', '--out', 'src/index.html', '--yes');
  expect(scratch.read('src/index.html')).toContain('Make it so.');
});

test.each(['specification.md', '.gitignore'])(
  "signing does not overwrite the user's %s beside the goal",
  async (name) => {
    const path = `goals/goal/${name}`;
    const scratch = project({ ...goalFile(), [path]: 'notes\n' });
    expect(await scratch.cli('sign', '--yes')).toMatchObject({ code: 2, stderr: expect.stringContaining(path) });
    expect(scratch.read(path)).toBe('notes\n');
  },
);
