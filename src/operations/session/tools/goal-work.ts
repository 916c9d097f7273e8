import { isMetered } from '../../../agents/transcripts.ts';
import { TRIVIAL, weaknessOf } from '../../../checks/shell-screen/weakness.ts';
import { wrongStatus } from '../../../goal/machine/authority.ts';
import { Refusal } from '../../../goal/refusal.ts';
import { usageText } from '../../../goal/session/binding.ts';
import { waiting } from '../../../goal/state/standing.ts';
import { evidenceFor, openCriteria } from '../../../goal/state/state.ts';
import { listOf, oneLine } from '../../../goal/text.ts';
import { redactSecrets } from '../../../ledger/redaction.ts';
import { auditCitations, voidLapsedMarks } from '../../../loop/session/evidence.ts';
import type { HostedGoal } from '../../../loop/session/hosted.ts';
import { judge } from '../../../loop/session/judge.ts';
import { tell } from '../../../loop/session/telling.ts';
import { assent } from '../consent.ts';
import { createSessionGoal } from '../create.ts';
import { agentAt, hostedOrOffered, requireHosted } from '../seat.ts';
import { newsOf } from '../turns.ts';
import type { Seat } from '../visit.ts';
import type { GoalRequest, GoalUpdate } from './goal-inputs.ts';

const NO_GOAL = 'Call create_goal only if the user asks for one.';
const UNHOOKED =
  "goalseal's hooks do not run in this host, so it records no tool results: a person confirms the evidence, or signs the checks.";
const UNMETERED = 'This host shows goalseal no token counts, so the token budget cannot be held.';

export async function createGoal(
  seat: Seat,
  { objective, token_budget: tokens, criteria }: GoalRequest,
): Promise<string> {
  const requirements = criteria?.map((criterion) => (typeof criterion === 'string' ? { text: criterion } : criterion));
  // The audit takes a criterion's own command on trust.
  const idle = requirements?.find(({ run }) => run?.trim() && weaknessOf(run) === TRIVIAL)?.run;
  if (idle)
    throw new Refusal(
      'bad_input',
      `\`${oneLine(idle, 200)}\` shows nothing: ${TRIVIAL}.`,
      'Give one that fails until its criterion holds, or none.',
    );
  const hosted = await createSessionGoal(seat, { objective, criteria: requirements, tokens }, agentAt(seat));
  const caveats = [seat.visit.unhooked && UNHOOKED, tokens !== undefined && !isMetered(seat.visit) && UNMETERED];
  return [tell(hosted, 'attach'), ...caveats.filter(Boolean)].join('\n\n');
}

export async function getGoal(seat: Seat): Promise<string> {
  const hosted = await hostedOrOffered(seat);
  if (!hosted) return `This conversation has no goal. ${NO_GOAL}`;
  // Evidence from before an edit is no longer shown as good.
  if (hosted.files.turn && hosted.isPursued) await hosted.book();
  return tell(hosted, 'show');
}

export async function updateGoal(seat: Seat, update: GoalUpdate): Promise<string> {
  const { status, evidence, reason = '', token_budget: tokens, ask_user: question } = update;
  if (!status && !evidence && !tokens && !question)
    throw new Refusal('bad_input', 'There is nothing to update.', 'Give evidence, a status or a token_budget.');
  if (status === 'blocked' && reason.trim() === '')
    throw new Refusal('bad_input', 'A blocked goal needs a reason.', 'Say what you need from the user.');
  const hosted = await requireHosted(seat, NO_GOAL);
  if (question) {
    await assent(seat, hosted, question);
    return `The user agreed.\n${tell(hosted, 'show')}`;
  }
  if (!hosted.files.turn) await hosted.beginTurn();
  if (!hosted.isPursued) throw wrongStatus(hosted.state, 'an agent cannot update it');

  if (tokens) hosted.execute({ type: 'set_session_budget', tokens }, agentAt(seat));
  await hosted.book();
  if (status === 'blocked') {
    hosted.suspend(
      waiting('blocked', `The agent says: ${oneLine(redactSecrets(reason, seat.env), 1000)}`),
      agentAt(seat),
    );
    return `${newsOf(hosted)}\nTell the user what you need, and end your turn.`;
  }
  if (hosted.state.signature) return status || evidence ? prove(hosted) : newsOf(hosted);
  return status || evidence ? attest(seat, hosted, update) : newsOf(hosted);
}

/** Signed checks need no evidence from the agent: they are run. */
async function prove(hosted: HostedGoal): Promise<string> {
  await judge(hosted, { afresh: true });
  return outcomeOf(hosted, tell(hosted, 'show'));
}

async function attest(seat: Seat, hosted: HostedGoal, { status, evidence = [] }: GoalUpdate): Promise<string> {
  voidLapsedMarks(hosted);
  const { findings, problems } = await auditCitations(hosted, evidence, !seat.visit.unhooked);
  const completes = status === 'complete' && problems.length === 0;
  const state = hosted.execute({ type: 'attest_session', findings, completes }, agentAt(seat));
  const open = openCriteria(state).map(({ id }) => id);
  const lacking = open.filter((id) => !problems.some((line) => line.startsWith(`${id}:`)));
  const lackOf = (id: string): string => evidenceFor(state, id)?.summary ?? 'it has no evidence since the last edit';
  const missing = [...problems, ...lacking.map((id) => `${id}: ${lackOf(id)}.`)];
  const list = missing.map((line) => `- ${line}`).join('\n');
  if (status === 'complete') return outcomeOf(hosted, list);
  if (problems.length > 0)
    throw new Refusal('bad_input', `Some evidence does not hold:\n${list}`, '\nThe rest was recorded.');
  const left = open.length > 0 ? `Still open: ${listOf(open, 30)}.` : 'Nothing is open: set status "complete".';
  return `Recorded: ${findings.map(({ criterion, verdict }) => `${criterion} ${verdict}`).join(', ')}. ${left}`;
}

function outcomeOf(hosted: HostedGoal, missing: string): string {
  const { slug, standing } = hosted.state;
  if (standing.status === 'done')
    return `${newsOf(hosted)}\nTell the user, with what it used: ${usageText(hosted.binding)}.`;
  if (hosted.isPursued)
    throw new Refusal(
      'declined',
      `${slug} is not complete.\n${missing}`,
      '\nAsking again changes nothing until that does.',
    );
  throw new Refusal(
    'wrong_status',
    `${slug} is not complete. ${newsOf(hosted)}`,
    '\nTell the user, and end your turn.',
  );
}
