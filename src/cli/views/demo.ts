import type { GoalStatus } from '../../operations/inspecting/status.ts';
import type { DemoPlace } from '../../operations/running/demo.ts';
import { lines } from '../terminal/output.ts';
import { statusView } from './status.ts';

export function demoIntroView({ scripted, example }: DemoPlace): string {
  return lines(
    example === 'hello-loop'
      ? 'This demo runs the real loop on real failing tests in a scratch project, and signs that goal itself.'
      : 'This demo readies a release in a scratch project with the planner and no model, and signs that goal itself.',
    scripted && 'The agent is a scripted stand-in, not a model.',
    '',
  );
}

export function demoEndView(ending: GoalStatus & DemoPlace): string {
  return lines(
    statusView({ ...ending, next: null }),
    '',
    `The scratch project is kept in ${ending.root}. To look around, go there and set GOALSEAL_HOME=${ending.home}`,
    'Next, in a project of your own: goalseal start "OBJECTIVE" --check "npm test"',
  );
}
