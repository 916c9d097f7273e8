import { Refusal } from '../../goal/refusal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { type ApprovalPreview, approve, reject } from '../steering/answer.ts';
import { cancel } from '../steering/cancel.ts';
import { settle } from '../steering/gate.ts';
import { personsWords } from '../words.ts';
import { type Answer, type Reply, readAnswer } from './order.ts';
import type { Signed } from './protocol.ts';
import { signerOf } from './signatures.ts';

export type Given = Answer & { signer: string };

/** An answer that is refused changes nothing, so it must not fail the shift. */
function causeOf(error: unknown): string {
  if (!(error instanceof Refusal) || error.code === 'unavailable' || error.code === 'damaged') throw error;
  return error.message;
}

export function trustedAnswers(
  signed: Signed[],
  id: string,
  { trusted, env }: { trusted: string; env: NodeJS.ProcessEnv },
): { answers: Given[]; refused: string | null } {
  let refused: string | null = null;
  const answers = signed.flatMap((one) => {
    try {
      return { signer: signerOf(one, 'goalseal-answer', trusted, env), ...readAnswer(one) };
    } catch (error) {
      refused = causeOf(error);
      return [];
    }
  });
  return { answers: answers.filter((answer) => answer.id === id), refused };
}

/** Gives a person's answer as they would at a terminal. Returns why it did nothing, or null. */
export async function giveAnswer(
  project: Project,
  slug: string,
  { reply }: Pick<Answer, 'reply'>,
  isCurrent: boolean,
  watch: Watcher,
): Promise<string | null> {
  if (!isCurrent) return 'The goal has moved on since it was given.';
  return apply(project, slug, reply, watch).then(() => null, causeOf);
}

async function apply(project: Project, slug: string, reply: Reply, watch: Watcher): Promise<unknown> {
  switch (reply.kind) {
    case 'approve':
      return approve(project, { slug, criteria: [], consent: async () => {}, watch });
    case 'reject':
      return reject(project, { slug, criteria: [], reason: reply.words });
    case 'cancel':
      return cancel(project, { slug, reason: reply.words });
    case 'settle':
      return settle(project, { slug, happened: reply.happened });
    case 'resume': {
      const { goal, actor } = await openForPerson(project, slug, 'resume');
      const note = personsWords(project, reply.words);
      return goal.chain.execute({ type: 'resume', note, killSwitch: goal.killSwitch }, actor);
    }
  }
}

/** What `approve` would show here, for a person who is elsewhere. Null if there is nothing to approve. */
export async function questionOf(project: Project, slug: string): Promise<ApprovalPreview | null> {
  if (project.stateOf(slug).standing.status !== 'waiting') return null;
  let shown: ApprovalPreview | null = null;
  const consent = async (preview: ApprovalPreview): Promise<void> => {
    shown = preview;
    throw new Refusal('declined', 'Nobody is here to answer.', '');
  };
  await approve(project, { slug, criteria: [], consent, watch: () => {} }).catch(causeOf);
  return shown;
}
