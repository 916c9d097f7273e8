import { killed } from '../../goal/machine/conclude.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Budget } from '../../goal/state/budget.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import type { RunEntry } from '../../ledger/research-runs.ts';
import { DEFAULT_CAP } from '../../research/asking.ts';
import { atDesk, type Desk } from '../../research/desk.ts';
import { Model } from '../../research/model.ts';
import { canSearch, type WebAccess } from '../../research/reading/web.ts';
import { Drafts } from '../../research/records/drafts.ts';
import { newId } from '../../research/run.ts';
import { readKillSwitch } from '../../workspace/project.ts';
import { inScratchFolder } from '../../workspace/scratch-folder.ts';
import { actorOf } from '../actor.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import { choiceOf, isHost, openModel, openOffline } from './model.ts';
import { settleDeadRuns, sponsorOf } from './runs.ts';

const NOT_AGREED = 'The web was not used: that needs your consent, or --web.';
const NOT_ALLOWED = 'The web was not used: a person must agree first, through ask_web or `goalseal research allow`.';

/** What research, synthesis and dossiers all take. */
export interface DeskRequest {
  /** Null for no model. */
  agent: Partial<AgentChoice> | null;
  /** The caps that were asked for. The others have defaults. */
  cap: Partial<Budget>;
  /** The goal whose budget pays. */
  goal?: string;
  /** Private hosts that may be read. */
  allow?: string[];
  /** Hosts that count as primary sources. */
  trusted?: string[];
  screens?: boolean;
  /** What the person has agreed to already, for a run that goes on over several calls. */
  web?: WebAccess | null;
  /** Asks the person, once, and only if there is a way to use the web. */
  allowsWeb?(access: WebAccess): Promise<boolean>;
  /** Called as work begins. Aborting the signal that it returns stops the run. */
  interrupts?(): AbortSignal;
}

interface Work {
  kind: RunEntry['kind'];
  /** It was given pages to read. */
  hasAddresses: boolean;
  /** Whose web search it can use. `any`: a search service, or else the host's own. */
  search: 'none' | 'service' | 'any';
}

/** Runs `work` under a cap, a heartbeat and the stop, with the web and the model that the request allows. */
export async function withDesk<Result>(
  project: Project,
  request: DeskRequest & Work,
  work: (desk: Desk, model: Model | null) => Promise<Result>,
): Promise<Result> {
  const { kind, trusted, screens, hasAddresses, search } = request;
  const { env } = project.caller;
  const stopped = killed(readKillSwitch(project.root));
  if (stopped) throw new Refusal('wrong_status', `${stopped.detail} Nothing starts meanwhile.`, 'Remove that file.');
  const isPerson = actorOf(project).kind === 'person';
  if (!isPerson && (screens === false || trusted?.length || request.allow?.length || request.agent?.network)) {
    throw new Refusal(
      'person_only',
      'Only a person can trust or allow a host, give --network, or turn off the screen.',
      'Leave that out.',
    );
  }
  await settleDeadRuns(project);

  const choice = choiceOf(request.agent, env);
  // An agent must not spend past its goal's budget by asking another model.
  const goal = request.goal ?? ((choice && env.GOALSEAL_GOAL) || undefined);
  const slug = goal === undefined ? null : project.pick(goal);
  const held = { ...(slug && project.stateOf(slug).terms.budget), ...request.cap };
  const hostSearches = search === 'any' && !canSearch(env) && choice !== null && isHost(choice);
  const usesWeb = hasAddresses || hostSearches || (search !== 'none' && canSearch(env));

  // A host works in an empty folder: what it reads is untrusted, and it has no business with the project.
  return inScratchFolder(async (folder) => {
    const hiring = choice && { choice, folder, cap: held };
    // An agent that is refused must not cost a question, or use up a consent that was left for it.
    const model = hiring && (await openModel(project, hiring));
    const web = request.web ?? (usesWeb ? await accessFor(project, request, isPerson) : null);
    if (hiring && model && hostSearches && web) model.searcher = await openOffline(project, hiring, true);
    // Only a default is given up here: a cap that was asked for has been refused by now.
    const unmetered = Object.fromEntries(model?.reader.cannotMeter.map((meter) => [meter, null]) ?? []);
    const cap = { ...DEFAULT_CAP, ...unmetered, ...request.cap };
    const sponsor = slug === null ? null : sponsorOf(project, slug);
    const setting = { id: newId(), kind, sponsor, database: project.database, cap, web, trusted, screens };
    return atDesk(toolContextOf(project), { ...setting, interrupt: request.interrupts?.() }, (desk) => {
      if (usesWeb && !web) desk.library.note(isPerson ? NOT_AGREED : NOT_ALLOWED);
      if (search === 'any' && !hostSearches && !canSearch(env))
        desk.library.note('The web was not searched: set SEARXNG_URL or BRAVE_API_KEY.');
      return work(desk, model && new Model(model, desk.run));
    });
  });
}

async function accessFor(project: Project, request: DeskRequest, isPerson: boolean): Promise<WebAccess | null> {
  if (!isPerson) return new Drafts(toolContextOf(project)).takeConsent();
  const access = { allow: request.allow ?? [] };
  return (await request.allowsWeb?.(access)) ? access : null;
}
