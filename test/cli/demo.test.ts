import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

test("the demo refuses a false claim and then proves the real fix, even from an agent's shell", async () => {
  const scratch = project();
  const { code, stdout, stderr } = await scratch.launch(['demo', '--json'], { env: { CLAUDECODE: '1' } }).ended;
  const ending = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(ending).toMatchObject({ slug: 'hello-loop', status: 'done', scripted: true });
  expect(stderr).toMatch(/signs that goal itself[\s\S]*All done![\s\S]*not met[\s\S]*src\/fare\.js/);
  expect(scratch.has(`${ending.root}/goals/hello-loop/goal.yaml`)).toBe(true);
  expect(scratch.has('goals')).toBe(false);
});

test('the second demo readies a release with no model, round a step that fails', async () => {
  const { code, stdout, stderr } = await project().cli('demo', 'release-readiness', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { status: 'done', agent: 'none', usage: { tokens: 0 } }]);
  expect(stderr).toContain('build → checksum (cost 6), since reuse-build failed: exit 1');
});
