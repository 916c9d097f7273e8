import { Refusal } from '../../goal/refusal.ts';
import { listOf } from '../../goal/text.ts';
import type { WebAccess } from '../../research/reading/web.ts';
import { Drafts } from '../../research/records/drafts.ts';
import type { ResearchRecord } from '../../research/records/record.ts';
import { type Recheck, recheck, saveDraft } from '../../research/records/store.ts';
import { actorOf } from '../actor.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import { readResearch } from './knowledge.ts';

function draftsForPerson(project: Project, answer: string): Drafts {
  const actor = actorOf(project);
  if (actor.kind === 'person') return new Drafts(toolContextOf(project));
  throw new Refusal(
    'person_only',
    `Only a person can ${answer} research, and this command came from inside an agent (${actor.name}).`,
    `Ask the person to run \`goalseal research ${answer}\` in a terminal of their own.`,
  );
}

function pick(drafts: Drafts, named: string | undefined): string {
  const [id, ...others] = named === undefined ? drafts.ids : [named];
  if (id === undefined)
    throw new Refusal('not_found', 'No research waits for an answer.', 'See `goalseal research list`.');
  if (others.length === 0) return id;
  throw new Refusal('bad_input', `Several are open: ${listOf(drafts.ids, 10)}.`, 'Name the one that you mean.');
}

export async function acceptResearch(
  project: Project,
  named: string | undefined,
  consent: Consent<ResearchRecord>,
): Promise<{ id: string; files: string[] }> {
  const drafts = draftsForPerson(project, 'accept');
  const id = pick(drafts, named);
  return { id, files: await saveDraft(toolContextOf(project), id, consent) };
}

export function declineResearch(project: Project, named: string | undefined): { id: string } {
  const drafts = draftsForPerson(project, 'decline');
  const { id } = drafts.read(pick(drafts, named));
  drafts.remove(id);
  return { id };
}

/** Lets one run that an agent asks for within the hour use the web. */
export function allowWeb(project: Project, access: WebAccess): WebAccess {
  draftsForPerson(project, 'allow').leaveConsent(access);
  return access;
}

export function verifyResearch(project: Project, id: string): Recheck {
  return recheck(toolContextOf(project), readResearch(project, id));
}
