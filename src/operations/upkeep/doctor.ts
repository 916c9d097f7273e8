import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../goal/refusal.ts';
import { count } from '../../goal/text.ts';
import { findSandbox } from '../../process/sandbox.ts';
import { locate } from '../../workspace/locate.ts';
import type { Project } from '../project.ts';

export interface Finding {
  name: string;
  ok: boolean;
  detail: string;
}

/** What goalseal itself needs of this machine. */
export function examineMachine(project: Project): Finding[] {
  const { env } = project.caller;
  const finding = (name: string, found: string | null | undefined, otherwise: string): Finding => ({
    name,
    ok: Boolean(found),
    detail: found ?? otherwise,
  });
  const isNewEnough = process.versions.node.localeCompare('20.20', 'en', { numeric: true }) >= 0;
  return [
    finding('node', isNewEnough ? process.version : null, `${process.version} is too old. Install 20.20 or newer.`),
    finding(
      'goalseal',
      locate('goalseal', env),
      'Not on PATH, where some commands in hosts look for it. Install it with npm install -g.',
    ),
    finding('git', locate('git', env), 'Not on PATH, and snapshots need it. Install it.'),
    finding(
      'sandbox',
      findSandbox(env, project.root)?.name,
      'None works, so checks run with your rights. On Linux, install bubblewrap.',
    ),
    examineState(project),
  ];
}

function examineState(project: Project): Finding {
  try {
    let nearest = project.home;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    accessSync(nearest, constants.W_OK);
    const goals = project.slugs.map((slug) => project.stateOf(slug));
    return { name: 'state', ok: true, detail: `${project.home}; this project has ${count(goals.length, 'goal')}` };
  } catch (error) {
    return { name: 'state', ok: false, detail: messageOf(error) };
  }
}
