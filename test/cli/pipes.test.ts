import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { CLI } from '../support/scratch.ts';

test('output arrives whole through a full pipe that does not wait, and a closed pipe is no failure', async () => {
  const scratch = project();
  await scratch.sign({ criteria: [{ id: 'red', run: 'false' }] });
  scratch.write({ long: 'A línè.\n'.repeat(50_000) });
  // Node makes a pipe stop waiting once it has set up its own stream on it.
  scratch.write({ '../parent.cjs': `process.stdout.write(''); require(${JSON.stringify(CLI)});` });
  const shell = (line: string) => execFileSync('sh', ['-c', line], { cwd: scratch.root, env: scratch.env }).toString();

  expect(shell('node ../parent.cjs diff | (sleep 0.3; cat)')).toBe((await scratch.cli('diff')).stdout);
  expect(shell('(node ../parent.cjs diff; echo $? > ../code) | true; cat ../code')).toBe('0\n');
});
