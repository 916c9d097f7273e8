import assert from 'node:assert/strict';
import { Scratch } from '../test/support/scratch.ts';
import { type Row, ratioRow } from './measure.ts';

const WAIT_SECONDS = 30;

/** From the command's start to its end: worktrees, checks, sealing and commits included. */
async function timeOf(goals: number): Promise<number> {
  const scratch = new Scratch({ 'README.md': 'A backlog.' }, ['bwrap']);
  try {
    scratch.git('init', '-q');
    scratch.git('add', '-A');
    scratch.git('commit', '-qm', 'Start');
    for (let at = 0; at < goals; at++) {
      await scratch.sign({ criteria: [{ id: 'made', run: `test -f goal-${at}.txt` }] }, `goal-${at}`);
    }
    const agent = `sleep ${WAIT_SECONDS}; touch "$GOALSEAL_GOAL.txt"`;
    const began = performance.now();
    const { code, text } = await scratch.cli('run', '--all', '--jobs', String(goals), '--agent-cmd', agent);
    const ms = performance.now() - began;
    assert.equal(code, 0, text);
    assert.equal(scratch.git('branch', '--list', 'goalseal/*').trim().split('\n').length, goals);
    return ms;
  } finally {
    scratch.remove();
  }
}

export default async function measure(): Promise<Row[]> {
  const [one, many] = [await timeOf(1), await timeOf(16)];
  return [ratioRow(`16 goals in 16 jobs, each agent waiting ${WAIT_SECONDS} s`, many, ['one goal', one], 1.5)];
}
