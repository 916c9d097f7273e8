import { maskCommandSecrets } from '../agents/command-secrets.ts';
import { owesReview } from '../goal/machine/conclude.ts';
import { messageOf, Refusal } from '../goal/refusal.ts';
import type { Phase } from '../goal/state/cycle.ts';
import { halted, INTERRUPTED, standing } from '../goal/state/standing.ts';
import type { AgentChoice, Isolation } from '../goal/state/turn.ts';
import { oneLine } from '../goal/text.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import { recordSecrets } from '../ledger/secret-digests.ts';
import { commandsOf } from './actions/signed-scripts.ts';
import type { Goal } from './goal.ts';
import type { Watcher } from './happenings.ts';
import { restoreGoalFile, writeTrail } from './history/trail.ts';
import type { Keeper } from './keeper.ts';
import { FOLDER_SWAPPED, isInPlace } from './proof/aftermath.ts';
import { type Run, Runner } from './runner.ts';
import { release } from './session/binding.ts';
import { step } from './step.ts';

const NO_AGENT: Isolation = { sandboxed: true, outwardBlocked: true, summary: 'Only signed commands run.' };

export interface RunRequest extends Pick<Run, 'agent' | 'hire' | 'submission'> {
  choice: AgentChoice;
  /** Go no further than this phase. An iteration is all of them, through its review. */
  through?: Phase | 'iteration';
  watch: Watcher;
  /** The checks have only just run, so the run need not begin with them. */
  fresh: boolean;
  /** Aborting it stops the goal, with its reason as the cause. */
  interrupt?: AbortSignal;
  keeper?: Keeper;
  /** The conversation that holds the goal asked for this run, and goes on holding it. */
  isLent?: boolean;
}

/** Takes the lease, and steps the goal until it is no longer running. */
export async function runGoal(goal: Goal, request: RunRequest): Promise<void> {
  const { agent, choice, watch, fresh, interrupt, keeper, hire, submission } = request;
  goal.recordSecrets();
  const runner = Runner.begin(
    goal,
    { type: 'begin_run', agent: toStoredChoice(goal, choice, keeper), isolation: agent?.isolation ?? NO_AGENT, fresh },
    interrupt,
  );
  if (!runner) return writeTrail(goal);
  if (!request.isLent) release(goal);
  const tellAll: Watcher = (happening) => {
    runner.notice(happening);
    watch(happening);
  };
  const run: Run = { goal, runner, agent, watch: tellAll, keeper, hire, submission };
  let ending = INTERRUPTED;
  try {
    watch({ type: 'run_started', state: goal.state });
    await stepThrough(run, request.through);
  } catch (error) {
    // A document that was turned down leaves the goal as it was.
    const isTurnedDown = submission && error instanceof Refusal && error.code === 'bad_input';
    ending = isTurnedDown
      ? standing('ready')
      : halted('interrupted', oneLine(redactSecrets(messageOf(error), goal.env), 500));
    if (isInPlace(goal)) throw error;
  } finally {
    runner.end(isInPlace(goal) ? ending : halted('scope', FOLDER_SWAPPED));
    writeTrail(goal);
    await restoreGoalFile(goal);
  }
}

/** `choice` without the secrets in its command, which later redactions then know. */
function toStoredChoice({ contract, database, env }: Goal, choice: AgentChoice, keeper?: Keeper): AgentChoice {
  // A signed command is stored already, and is recognised by its exact text.
  if (choice.command === undefined || commandsOf(contract).some(({ run }) => run === choice.command)) return choice;
  const { command, secrets } = maskCommandSecrets(choice.command, env);
  recordSecrets(
    database.home,
    secrets.map((secret) => ['AGENT_COMMAND_SECRET', secret]),
  );
  return { ...choice, command: keeper?.isRemote ? '[not recorded]' : command };
}

async function stepThrough(run: Run, through: RunRequest['through']): Promise<void> {
  const { goal, runner } = run;
  const wanted = through === 'iteration' ? undefined : through;
  let hasActed = false;
  while (isInPlace(goal) && runner.mayGoOn()) {
    if (!runner.justTaken) writeTrail(goal);
    const phase = await step(run, wanted);
    hasActed ||= phase === 'act';
    const isThrough = wanted ? phase === wanted : through && hasActed && !goal.state.stale && !owesReview(goal.state);
    if (isThrough && runner.mayGoOn()) runner.record({ type: 'hold', ending: standing('ready') });
  }
}
