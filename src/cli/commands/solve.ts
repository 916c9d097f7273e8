import { createReadStream } from 'node:fs';
import { type SolveLimits, solveTask } from '../../operations/planning/solve.ts';
import { parseTask } from '../../operations/planning/task-file.ts';
import { readBounded } from '../terminal/input.ts';
import { result } from '../terminal/output.ts';
import { solutionView } from '../views/solution.ts';

const EXIT_CODES = { planned: 0, impossible: 1, ran_out: 4 };

export async function solveCommand(file: string, limits: SolveLimits): Promise<void> {
  const name = file === '-' ? 'stdin' : file;
  const bytes = await readBounded(file === '-' ? process.stdin : createReadStream(file), name);
  const solution = solveTask(await parseTask(bytes, name), limits);
  result(solution, solutionView);
  process.exitCode = EXIT_CODES[solution.outcome];
}
