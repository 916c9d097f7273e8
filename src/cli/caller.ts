import { type Caller, Project } from '../operations/project.ts';

export function caller(): Caller {
  return { cwd: process.cwd(), env: process.env, channel: 'cli' };
}

export function project(): Project {
  return new Project(caller());
}
