import { check } from '../../operations/running/check.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { checkView } from '../views/check.ts';

export async function checkCommand(slug?: string): Promise<void> {
  const outcome = await watching((watch) => check(project(), { slug, watch }));
  result(outcome, checkView);
  process.exitCode = outcome.met ? 0 : 1;
}
