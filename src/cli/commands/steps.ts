import { steps } from '../../operations/tools/steps.ts';
import type { PlanInput } from '../../tools/plan/input.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';

export function stepsCommand(request: PlanInput, slug?: string): void {
  const { text, ...data } = steps(project(), request, slug);
  result(data, () => text);
}
