import { wrongStatus } from '../../goal/machine/authority.ts';
import type { Actor } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import { GRANTABLE, isHeldCommand } from '../../goal/session/held.ts';
import { AGENT_STEP, SPEC_STEP, type Step } from '../../goal/state/course.ts';
import type { Documents } from '../../goal/state/documents.ts';
import { startOf } from '../../goal/state/state.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { parseDuration, parseTime } from '../../goal/units.ts';
import { treeAsSigned } from '../../loop/actions/signed-scripts.ts';
import { reachOf, stepOf } from '../../loop/actions/steps.ts';
import { documentOf } from '../../loop/consulting/context.ts';
import type { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { heldOn } from '../../loop/session/held.ts';
import { actorOf } from '../actor.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { type Consent, openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';

const DEFAULT_GRANT = { count: 1, expires: '24h' };

export interface StepPreview {
  step: Step;
  /** The command or task. Empty for a turn of the agent. */
  work: string;
  undo: string | null;
  rollback: string | null;
  /** The files that changed since the goal, or this occurrence, began. */
  changes: string;
  /** Scripts that have changed since signing. The signed ones run. */
  scripts: string[];
  risks: Documents['risk']['risks'];
}

export type GatePreview = StepPreview | { spec: Documents['spec'] };

/** Shows the step that waits, on the files as they now stand, and approves exactly that. */
export async function approveStep(goal: Goal, actor: Actor, consent: Consent<GatePreview>): Promise<void> {
  const { state, contract, snapshots } = goal;
  const { request } = state.gate;
  if (!request) throw wrongStatus(state, 'nothing waits for approval');
  const snapshot = await snapshots.take();
  const spec = request.action === SPEC_STEP ? documentOf(goal, 'spec') : null;
  const action = contract.actions?.find(({ id }) => id === request.action);
  const held = isHeldCommand(request) ? heldOn(goal, request, snapshot) : null;
  const step = spec ? { ...request, snapshot } : (held?.step ?? stepOf(goal, action, snapshot));
  const commands = action?.run === undefined ? [] : [{ run: action.run, isOutward: action.outward }];
  const began = startOf(state);
  await consent(
    spec
      ? { spec }
      : {
          step,
          work: held?.command ?? action?.run ?? action?.task ?? '',
          undo: action?.undo ?? null,
          rollback: action?.rollback ?? null,
          changes: await snapshots.store.patch(began, snapshot, 'stat'),
          scripts: held ? [] : (await treeAsSigned(goal, commands, snapshot)).restored,
          risks: documentOf(goal, 'risk')?.risks ?? [],
        },
  );
  goal.chain.execute({ type: 'approve', criteria: [], snapshot, step }, actor);
  writeTrail(goal);
}

/** A person's word on an outward action that was cut off. It launches nothing. */
export async function settle(
  project: Project,
  { slug, happened }: { slug?: string; happened: boolean },
): Promise<GoalStatus> {
  const picked = project.pick(slug, ({ gate, leased }) => gate.unsettled !== null || leased);
  const { goal, actor } = await openForPerson(project, picked, 'settle');
  goal.chain.execute({ type: 'settle', happened }, actor);
  writeTrail(goal);
  return status(project, goal.slug);
}

export interface GrantRequest {
  slug?: string;
  /** Ids of actions, or `*`. */
  actions: string[];
  except: string[];
  count?: number;
  /** A length of time or a date. */
  expires?: string;
}

export interface GrantPreview {
  actions: { id: string; work: string }[];
  count: number;
  expires: number;
}

/** Lets named actions run without approval, a number of times and for a while. */
export async function grant(
  project: Project,
  request: GrantRequest & { consent: Consent<GrantPreview> },
): Promise<GoalStatus> {
  const { goal, actor } = await openForPerson(project, project.pick(request.slug), 'grant');
  if (!goal.state.signature && !goal.state.session) throw wrongStatus(goal.state, 'there is nothing to grant');
  const { actions, except, count = DEFAULT_GRANT.count, expires: written = DEFAULT_GRANT.expires } = request;
  const allowed = allowedBy(goal, request);
  const length = parseDuration(written);
  const expires = length === null ? (parseTime(written) ?? 0) : Date.now() + length;
  if (expires <= Date.now() || expires > 1e14) {
    throw new Refusal(
      'bad_input',
      `"${oneLine(written, 40)}" is no time to come.`,
      'Give a date, or a length such as 8h.',
    );
  }
  if (!Number.isSafeInteger(count) || count < 1) {
    throw new Refusal('bad_input', 'The count is not a whole number of 1 or more.', 'Say how many actions may run.');
  }
  await request.consent({ actions: allowed, count, expires });
  goal.chain.execute({ type: 'grant', grant: { actions, except, count, expires } }, actor);
  writeTrail(goal);
  return status(project, goal.slug);
}

function allowedBy({ contract, slug }: Goal, { actions, except }: GrantRequest): GrantPreview['actions'] {
  const declared = contract.actions ?? [];
  const known = [...declared.map(({ id }) => id), AGENT_STEP, ...Object.keys(GRANTABLE)];
  const unknown = [...actions.filter((id) => id !== '*'), ...except].filter((id) => !known.includes(id));
  if (unknown.length > 0 || actions.length === 0) {
    const problem = unknown.length > 0 ? `${slug} has no action ${listOf(unknown)}.` : 'The grant names no action.';
    throw new Refusal('bad_input', problem, `Give --action with one of ${listOf(known, 20)}, or '*' for all.`);
  }
  const irreversible = declared.flatMap((action) => (reachOf(action) === 'irreversible' ? action.id : []));
  const barred = actions.filter((id) => irreversible.includes(id) && !except.includes(id));
  if (barred.length > 0) {
    const next = `Use \`goalseal approve ${slug}\` when it waits, or give it an \`undo\` and sign again.`;
    throw new Refusal('bad_input', `${listOf(barred)} cannot be undone, so it needs a person every time.`, next);
  }
  const isGated = (id: string): boolean =>
    (contract.gate === 'always' && !(id in GRANTABLE)) || declared.some((one) => one.id === id && one.outward);
  return known
    .filter(
      (id) =>
        (actions.includes(id) || (actions.includes('*') && isGated(id))) &&
        !except.includes(id) &&
        !irreversible.includes(id),
    )
    .map((id) => {
      const { run, task = GRANTABLE[id] ?? 'a turn of the agent' } = declared.find((one) => one.id === id) ?? {};
      return { id, work: run ?? task };
    });
}

/** Anyone may take authority away, also during a run. Without an id, every grant goes, and so does an unused approval. */
export async function revoke(
  project: Project,
  { slug: named, id }: { slug?: string; id?: number },
): Promise<GoalStatus> {
  const slug = project.pick(named, ({ gate }) => gate.grants.length > 0);
  project.chainOf(slug)?.execute({ type: 'revoke', id }, actorOf(project));
  return status(project, slug);
}
