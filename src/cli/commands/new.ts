import { isSlug } from '../../goal/slug.ts';
import { newGoal, type Outline } from '../../operations/drafting/new.ts';
import { project } from '../caller.ts';
import { given, type OutlineFlags } from '../syntax/options.ts';
import { textOrStdin } from '../terminal/input.ts';
import { result } from '../terminal/output.ts';
import { draftView } from '../views/contract.ts';

export async function outlineOf(objective: string | undefined, flags: OutlineFlags): Promise<Outline> {
  const { name, check, ask, constraint, newTests, holdout, protect, editable, scope, iterations, time, tokens, usd } =
    flags;
  return {
    name,
    objective: (objective && (await textOrStdin(objective)))?.replace(/\r\n?/g, '\n').trim(),
    checks: check,
    questions: ask,
    constraints: constraint,
    newTests,
    holdout,
    protect,
    editable,
    scope,
    budget: given({ iterations, time, tokens, usd }),
  };
}

export async function newCommand(
  first: string | undefined,
  flags: OutlineFlags & { objective?: string },
): Promise<void> {
  const isName = first !== undefined && flags.name === undefined && (flags.objective !== undefined || isSlug(first));
  const outline = isName
    ? outlineOf(flags.objective, { ...flags, name: first })
    : outlineOf(flags.objective ?? first, flags);
  result(newGoal(project(), await outline), draftView);
}
