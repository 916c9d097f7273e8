import { Refusal } from '../../goal/refusal.ts';
import { count, oneLine } from '../../goal/text.ts';
import { fleetAnswer, fleetLedger, fleetList, fleetStatus, fleetStop } from '../../operations/fleet/steer.ts';
import { type SubmitRequest, submit } from '../../operations/fleet/submit.ts';
import { serve } from '../../operations/fleet/worker.ts';
import type { ApprovalPreview } from '../../operations/steering/answer.ts';
import { project } from '../caller.ts';
import { type AgentFlags, wishOf } from '../syntax/options.ts';
import { consentTo } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { result, say, under } from '../terminal/output.ts';
import { approvalView } from '../views/changes.ts';
import { fleetGoalView, fleetListView, ordersView, outcomeText, submittedView } from '../views/fleet.ts';
import { happeningView } from '../views/happening.ts';

type AnswerRequest = Omit<Parameters<typeof fleetAnswer>[1], 'consent'>;

export async function submitCommand(request: Omit<SubmitRequest, 'consent'>): Promise<void> {
  result(await submit(project(), { ...request, consent: consentTo('Sign, and submit?', ordersView) }), submittedView);
}

export async function workerCommand(
  flags: AgentFlags & { trust: string; jobs: number; queue: string; address?: string },
): Promise<void> {
  const leave = interrupts();
  leave.addEventListener('abort', () => {
    say('Finishing the effects under way, and handing their goals on. Interrupt again to end them now.');
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(4));
  });
  await serve(project(), {
    ...flags,
    trusted: flags.trust,
    agent: wishOf(flags),
    leave,
    onReady: () => say(`Taking ${count(flags.jobs, 'goal')} at a time from the queue ${flags.queue}.`),
    watch: (id, happening) => say(under(id, happeningView(happening))),
    onShiftEnd: (id, outcome) =>
      say(`${id}  ${'problem' in outcome ? oneLine(outcome.problem, 600) : outcomeText(outcome)}`),
  });
  result({ stopped: true }, () => 'The worker has shut down.');
}

export async function statusCommand(id: string | undefined, address?: string): Promise<void> {
  if (id === undefined) result(await fleetList(project(), address), fleetListView);
  else result(await fleetStatus(project(), { id, address }), fleetGoalView);
}

export async function ledgerCommand(request: Parameters<typeof fleetLedger>[1]): Promise<void> {
  result(await fleetLedger(project(), request), (events) => events.map((event) => JSON.stringify(event)).join('\n'));
}

export async function stopCommand(id: string | undefined, flags: { all?: boolean; address?: string }): Promise<void> {
  if ((id === undefined) === !flags.all) throw new Refusal('bad_input', 'Say what to stop.', 'Give one id, or --all.');
  const stopped = await fleetStop(project(), { id, address: flags.address });
  result(
    { stopped },
    () => `Told ${count(stopped.length, 'goal')} to stop. \`goalseal fleet status\` shows when they have.`,
  );
}

export async function answerCommand(request: AnswerRequest): Promise<void> {
  const consent = consentTo('Approve?', (preview: ApprovalPreview) => approvalView(preview, `goalseal/${request.id}`));
  const goal = await fleetAnswer(project(), { ...request, consent });
  result(goal, ({ id }) => `Sent. \`goalseal fleet status ${id}\` shows what a worker makes of it.`);
}

export function settleCommand(
  request: Omit<AnswerRequest, 'reply'> & { happened?: true; didNotHappen?: true },
): Promise<void> {
  if (request.happened || request.didNotHappen) {
    return answerCommand({ ...request, reply: { kind: 'settle', happened: request.happened === true } });
  }
  throw new Refusal('bad_input', 'Say whether the action took place.', 'Add --happened or --did-not-happen.');
}
