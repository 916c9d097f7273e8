import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { makeLarge } from './large-project.ts';
import { execute, limitRow, type Row, race } from './measure.ts';

const ROUNDS = 7;
const PACKAGES = 500;

/** It takes no time to speak of, counts its runs, and is red unless GREEN is set. */
const CHECK = 'echo >> "$TMPDIR/runs"; test -n "$GREEN"\n';

/** 20 files each. */
function install(scratch: Scratch): void {
  for (let at = 0; at < PACKAGES; at++) {
    const folder = `node_modules/package-${at}`;
    scratch.write({ [`${folder}/package.json`]: JSON.stringify({ name: `package-${at}`, version: '1.0.0' }) });
    for (let file = 1; file < 20; file++)
      scratch.write({ [`${folder}/${file}.js`]: `exports.n = ${file};\n`.repeat(40) });
  }
}

/** `check` seals a green result and not a red one, so the difference between the two is the seal. */
async function sealing(scratch: Scratch, copy: string, hasDependencies: boolean): Promise<Row> {
  makeLarge(scratch);
  if (hasDependencies) install(scratch);
  const { stdout } = await scratch.sign({ criteria: [{ id: 'tests', run: 'sh test/check.sh' }] });
  assert.equal(stdout.includes('in a sandbox'), copy === 'mounted', 'bubblewrap must be installed');

  const runs = (): number => scratch.read('../tmp/runs').length;
  const check = (GREEN: string) => (): void => {
    // As after an agent's turn: new code, and a changed test to put back.
    for (const name of ['src/part-0/file-0.js', 'test/check.sh']) appendFileSync(scratch.path(name), '\n');
    const before = runs();
    execute([process.execPath, CLI, 'check'], {
      cwd: scratch.root,
      env: { ...scratch.env, GREEN },
      code: GREEN ? 0 : 1,
    });
    assert.equal(runs() - before, GREEN ? 2 : 1);
  };
  const { red, green } = await race(ROUNDS, { red: check(''), green: check('yes') });
  const files = `10,000 files${hasDependencies ? ' and 10,000 more in node_modules' : ''}`;
  return limitRow(`Sealing in a ${copy} copy, with ${files}`, green - red, 1000, 'ms');
}

export default async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const copy of ['mounted', 'relocated']) {
    for (const hasDependencies of [false, true]) {
      const files = { 'package.json': '{}', '.gitignore': 'node_modules\n', 'test/check.sh': CHECK };
      const scratch = new Scratch(files, copy === 'mounted' ? ['bwrap'] : []);
      rows.push(await sealing(scratch, copy, hasDependencies).finally(() => scratch.remove()));
    }
  }
  return rows;
}
