import { Refusal } from '../../goal/refusal.ts';
import { digestOf } from '../../ledger/digest.ts';
import type { HostedGoal } from '../../loop/session/hosted.ts';
import { judge } from '../../loop/session/judge.ts';
import type { Consent } from '../open-goal.ts';
import { sign } from '../running/sign.ts';
import { approve } from '../steering/answer.ts';
import { personAt, projectAt } from './seat.ts';
import { Question, type Seat } from './visit.ts';

export type Assent = 'sign' | 'approve';

export function useTheTerminal({ goal }: HostedGoal, assent: Assent): Refusal {
  const next = `The user can run \`goalseal ${assent} ${goal.slug}\` in a terminal.`;
  return new Refusal('person_only', 'goalseal cannot be sure of reaching a person through this host.', next);
}

/** Signs or approves for the person in this conversation. It throws a `Question` until they have agreed to what it shows. */
export async function assent(seat: Seat, hosted: HostedGoal, to: Assent): Promise<void> {
  if (seat.visit.attended === false) throw useTheTerminal(hosted, to);
  const { goal, files } = hosted;
  // Otherwise the agent's latest edits would pass for the person's.
  if (files.turn) await hosted.book();
  const previews = await seat.previews();
  const consentTo =
    <Preview>(render: (preview: Preview) => string): Consent<Preview> =>
    async (preview: Preview): Promise<void> => {
      const message = render(preview);
      const code = digestOf(`${seat.visit.id}\n${message}`).slice(0, 8);
      if (seat.confirmed !== code) throw new Question(message, code);
    };
  const project = projectAt(seat, personAt(seat), goal.root);
  const request = { slug: goal.slug, watch: (): void => {} };
  if (to === 'sign') return void (await sign(project, { ...request, consent: consentTo(previews.signing) }));
  const wasConfirming = hosted.state.standing.reason === 'confirmation';
  await approve(project, { ...request, criteria: [], consent: consentTo(previews.approval) });
  if (wasConfirming && hosted.state.signature && hosted.isPursued) await judge(hosted);
}
