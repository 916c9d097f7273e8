import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { CLI, Scratch } from '../test/support/scratch.ts';
import { runUntilHeld, STUBBORN, survivors } from '../test/support/waiting.ts';
import { ENDLESS } from './history.ts';
import { makeLarge } from './large-project.ts';
import { execute, limitRow, median, type Row, race, ratioRow } from './measure.ts';

const ITERATIONS = 40;
const RED = { id: 'red', run: 'exit 1' };

/** The agent edits one file and the check fails at once, so the time from one turn to the next is goalseal's own. */
async function iteration(scratch: Scratch): Promise<Row> {
  makeLarge(scratch);
  await scratch.sign({ ...ENDLESS, criteria: [RED], budget: { iterations: ITERATIONS } });

  mkdirSync(scratch.path('../turns'));
  const agent = ': > ../turns/$$; echo >> src/part-0/file-0.js';
  assert.equal((await scratch.json('run', '--agent-cmd', agent)).usage.iterations, ITERATIONS);
  const turns = readdirSync(scratch.path('../turns')).map((name) => statSync(scratch.path(`../turns/${name}`)).mtimeMs);
  turns.sort((a, b) => a - b);
  const gap = median(turns.slice(1).map((time, at) => time - (turns[at] ?? 0)));
  const { floor } = await race(ITERATIONS, { floor: () => scratch.git('status') });
  return ratioRow("The loop's own cost per iteration, with 10,000 files", gap, ['`git status`', floor], 4);
}

async function memory(scratch: Scratch): Promise<Row> {
  const flood = `yes 'A line of output, about as long as a test runner would print.' | head -c ${2 ** 30}; exit 1`;
  await scratch.sign({ criteria: [{ id: 'flood', run: `test -f loud || exit 1; ${flood}` }] });
  scratch.write({ loud: '', '../peak.cjs': "process.on('exit', () => console.log(process.resourceUsage().maxRSS));" });
  const argv = [process.execPath, '--require', scratch.path('../peak.cjs'), CLI, 'check'];
  const kilobytes = execute(argv, { cwd: scratch.root, env: scratch.env, code: 1 }).trim().split('\n').at(-1);
  return limitRow('Peak memory while a check prints 1 GiB', (Number(kilobytes) * 1024) / 1e6, 150, 'MB');
}

async function stopping(scratch: Scratch): Promise<Row> {
  await scratch.sign({ criteria: [RED] });
  const { ended } = await runUntilHeld(scratch, STUBBORN);
  const began = performance.now();
  await Promise.all([scratch.cli('stop'), ended]);
  const ms = performance.now() - began;
  assert.deepEqual(survivors(scratch), []);
  return limitRow('`stop`, with an agent and children that ignore signals', ms, 2000, 'ms');
}

export default async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const part of [iteration, memory, stopping]) {
    const scratch = new Scratch({}, ['bwrap']);
    rows.push(await part(scratch).finally(() => scratch.remove()));
  }
  return rows;
}
