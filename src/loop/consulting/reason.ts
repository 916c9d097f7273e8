import type { ChosenAgent } from '../../agents/call.ts';
import type { CommandOf } from '../../goal/machine/commands.ts';
import type { PhaseOutcome } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Provider, Reasoning } from '../../goal/state/cycle.ts';
import { type Answers, type Documents, type Known, validate } from '../../goal/state/documents.ts';
import { halted } from '../../goal/state/standing.ts';
import { oneLine } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { redactSecrets, redactStrings } from '../../ledger/redaction.ts';
import frame from '../prompts/reasoning.md';
import type { Run } from '../runner.ts';
import type { PromptContext } from './briefing.ts';
import { consult } from './consult.ts';
import { contextOf } from './context.ts';

const ROOM_BYTES = 40_000;
const DENIAL = /permission|not permitted|denied|forbidden|\b403\b/i;

export interface Question {
  instructions: string;
  known: Known;
  context?: PromptContext;
  /** The phase needs a model even where the goal gives it none. */
  needsModel?: boolean;
}

/** With no `answer`, the built-in provider is to do the phase, for the reason that `provider` gives. */
export interface Reasoned<Phase extends Reasoning> {
  provider: Provider;
  answer?: Answers[Phase];
}

function fallBackToBuiltIn(reason: string): { provider: Provider } {
  return { provider: { name: 'built-in', reason, isFallback: true } };
}

/** Has the phase's agent answer, and gives it one more try if the answer is unsound. Null if the run has ended. */
export async function reason<Phase extends Reasoning>(
  run: Run,
  phase: Phase,
  { instructions, known, context, needsModel }: Question,
): Promise<Reasoned<Phase> | null> {
  const { goal, runner, submission } = run;
  // Whoever did the work must not be the one to judge it.
  if (submission?.phase === phase && !needsModel) {
    const checked = validate(phase, submission.document, known);
    if ('answer' in checked) return { ...checked, provider: submission.provider };
    throw new Refusal(
      'bad_input',
      `That is no sound ${phase} document: ${checked.problems.join('; ')}.`,
      'Correct it.',
    );
  }
  const chosen = await providerOf(run, phase, needsModel);
  if (!('agent' in chosen)) return chosen;
  const { provider } = chosen;

  const template = frame.replace('{{instructions}}', () => instructions.trim());
  let problems: string[] = [];
  for (let tries = 0; tries < 2; tries++) {
    const texts = { ...contextOf(goal), ...context, errors: problems.join('\n') };
    const snapshot = goal.state.stale ? await goal.snapshots.take() : goal.state.snapshot;
    const call = await consult(
      run,
      chosen,
      { phase, provider, snapshot },
      { template, context: texts, maxBytes: ROOM_BYTES },
    );
    if (!call || !runner.mayGoOn()) return null;
    const { ending } = call.result;
    if (ending.kind === 'failed') {
      // Going round a denial would undo what the host was told to enforce.
      if (!DENIAL.test(ending.message)) return fallBackToBuiltIn(`${provider.name} failed: ${ending.message}`);
      runner.record({ type: 'hold', ending: halted('agent_failed', ending.message) });
      return null;
    }
    const checked =
      call.report === undefined ? { problems: ['the report is not JSON'] } : validate(phase, call.report, known);
    if ('answer' in checked) return { ...checked, provider };
    problems = redactStrings(checked.problems, goal.env);
    run.watch({ type: 'answer_refused', phase, problems });
  }
  const detail = `${provider.name} twice gave an unsound answer for ${phase}: ${problems.join('; ')}`;
  runner.record({ type: 'hold', ending: halted('agent_failed', oneLine(redactSecrets(detail, goal.env), 900)) });
  return null;
}

async function providerOf(
  run: Run,
  phase: Reasoning,
  needsModel = false,
): Promise<{ provider: Provider } | (ChosenAgent & { provider: Provider })> {
  const { goal, agent, hire } = run;
  const given = goal.contract.phases?.[phase === 'spec' ? 'decide' : phase];
  if (!given && !needsModel) return { provider: { name: 'built-in', reason: 'the goal gives this phase to no agent' } };
  const { agent: name, ...rest } = given ?? {};
  if (!hire || (!agent && !name && !rest.command)) return fallBackToBuiltIn('this run has no agent');
  try {
    const chosen = await hire({ ...(name && { name }), ...rest });
    const why = given ? 'the goal gives it this phase' : "the phase needs a model, and this is the run's agent";
    return { ...chosen, provider: { name: chosen.choice.name, model: chosen.choice.model, reason: why } };
  } catch (error) {
    if (error instanceof Refusal) return fallBackToBuiltIn(error.message);
    throw error;
  }
}

/** Stores a phase's document and records the phase as finished. */
export function finish<Phase extends Reasoning>(
  { goal, runner, watch }: Run,
  outcome: Omit<PhaseOutcome, 'document'> & { phase: Phase },
  document: Documents[Phase],
  more: Pick<CommandOf<'finish_phase'>, 'plan' | 'objection'> = {},
): void {
  const { database, env } = goal;
  const [recorded, { plan, objection }, redactedDocument] = redactStrings([outcome, more, document] as const, env);
  const state = database.transaction(() =>
    runner.record({
      type: 'finish_phase',
      outcome: { ...recorded, document: putText(database, JSON.stringify(redactedDocument)) },
      plan,
      objection,
    }),
  );
  watch({ type: 'phase_finished', state, outcome: recorded, document: redactedDocument, plan });
}
