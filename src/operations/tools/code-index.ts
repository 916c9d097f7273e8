import type { IndexInput } from '../../tools/index/input.ts';
import { runIndex } from '../../tools/index/run.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';

export function index(project: Project, request: IndexInput): ReturnType<typeof runIndex> {
  return runIndex(request, toolContextOf(project));
}
