import type { PlanInput } from '../../tools/plan/input.ts';
import { runPlan } from '../../tools/plan/run.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';

export function steps(project: Project, request: PlanInput, slug?: string): ReturnType<typeof runPlan> {
  return runPlan(request, toolContextOf(project, slug));
}
