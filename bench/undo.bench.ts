import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { afterEdit, beforeEdit } from '../src/tools/undo/record.ts';
import { undo } from '../src/tools/undo/undo.ts';
import { Scratch } from '../test/support/scratch.ts';
import { makeLarge } from './large-project.ts';
import { type Row, race, ratioRow } from './measure.ts';

const ROUNDS = 9;

export default async function measure(): Promise<Row[]> {
  const scratch = new Scratch();
  try {
    makeLarge(scratch);
    const context = { root: scratch.root, home: scratch.env.GOALSEAL_HOME ?? '', env: scratch.env };
    const began = performance.now();
    await beforeEdit(context, 'first');
    const first = performance.now() - began;
    const times = await race(ROUNDS, {
      floor: () => scratch.git('status', '--porcelain'),
      async edit() {
        await beforeEdit(context, 'edit');
        appendFileSync(scratch.path('src/part-0/file-0.js'), '\n');
        assert.equal((await afterEdit(context, { id: 'edit', label: 'edit' })).length, 1);
      },
      undo: async () => assert.equal((await undo(context, 'edit')).files.length, 1),
    });
    const floor: [string, number] = ['`git status`', times.floor];
    return [
      ratioRow('The first snapshot of 10,000 files', first, floor),
      ratioRow('Record one edit: both snapshots', times.edit, floor),
      ratioRow('Undo it', times.undo, floor),
    ];
  } finally {
    scratch.remove();
  }
}
