import type { Actor } from '../../goal/machine/events.ts';
import {
  contractToSign,
  requirementsOf,
  type SessionOutline,
  termsOfRequirements,
} from '../../goal/session/requirements.ts';
import { putText } from '../../ledger/blobs.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import type { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import type { HostedGoal } from '../../loop/session/hosted.ts';
import { newGoal } from '../drafting/new.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { bind, freeFiles, projectAt } from './seat.ts';
import type { Seat } from './visit.ts';

/** Begins an unsigned goal. Its goal file is written too, as a draft for a person who wants to sign it. */
export async function openSession(
  project: Project,
  outline: SessionOutline,
  actor: Actor,
  stem?: string,
): Promise<Goal> {
  const requirements = requirementsOf(outline);
  const text = JSON.stringify(requirements);
  refuseIfGuarded(text, { what: 'The goal' }, { home: project.home, env: project.caller.env });
  const goal = await openGoal(project, newGoal(project, { ...contractToSign(requirements), stem }).slug);
  const { snapshot } = await goal.snapshots.takeForSigning({ lasts: true });
  const terms = termsOfRequirements(requirements);
  goal.database.transaction(() => {
    const opening = { type: 'open_session', requirements: putText(goal.database, text), terms, snapshot } as const;
    goal.chain.execute({ ...opening, killSwitch: goal.killSwitch }, actor);
  });
  writeTrail(goal);
  return goal;
}

export async function createSessionGoal(
  seat: Seat,
  outline: SessionOutline,
  actor: Actor,
  stem?: string,
): Promise<HostedGoal> {
  const files = await freeFiles(seat);
  const goal = await openSession(projectAt(seat, actor), outline, actor, stem);
  const hosted = bind(seat, files, goal, actor);
  await hosted.beginTurn(goal.state.snapshot);
  return hosted;
}
