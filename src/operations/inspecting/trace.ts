import { Refusal } from '../../goal/refusal.ts';
import type { Signal } from '../../goal/state/signal.ts';
import { signalById } from '../../ledger/signals.ts';
import type { Goal } from '../../loop/goal.ts';
import { type Brief, briefOf } from '../../loop/history/brief.ts';
import { isEventful, pastIteration, type Story, storiesOf } from '../../loop/history/story.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import type { Project } from '../project.ts';
import { openWorked } from '../session/unsigned.ts';

export interface TraceRequest {
  slug?: string;
  iteration?: number;
}

/** `cited` are the signals of earlier iterations that this one's claims rest on. */
export type Trace = Story & { slug: string; cited: Signal[] };

/** One iteration from signal to verdict: the one asked for, or else the latest in which something happened. */
export function trace(project: Project, { slug, iteration }: TraceRequest): Trace {
  const goal = openWorked(project, slug);
  const story = findStory(goal, iteration);
  const cites = new Set(story.phases.orient?.document.claims.flatMap((claim) => claim.cites));
  for (const { id } of story.signals) cites.delete(id);
  return {
    slug: goal.slug,
    ...story,
    cited: [...cites].flatMap((id) => signalById(goal.database, goal.chain.entry.id, id) ?? []),
  };
}

export function findStory(goal: Goal, iteration: number | undefined): Story {
  for (const story of storiesOf(goal, 0, iteration === undefined ? undefined : pastIteration(goal, iteration))) {
    if ((iteration ?? story.iteration) === story.iteration && isEventful(story)) return story;
    if (story.iteration < (iteration ?? 0)) break;
  }
  const [newest] = storiesOf(goal);
  if (newest && (iteration ?? newest.iteration) === newest.iteration) return newest;
  const next = newest ? `Choose from 1 to ${newest.iteration}.` : `Run \`goalseal run ${goal.slug}\` first.`;
  throw new Refusal('bad_input', `${goal.slug} has no iteration ${iteration ?? 'yet'}.`, next);
}

export function brief(project: Project, slug?: string): Brief {
  return briefOf(openWorked(project, slug));
}

/** Writes the whole Markdown trail again from the ledger, and says where it is. */
export function regenerateTrail(project: Project, slug?: string): { slug: string; folder: string } {
  const goal = openWorked(project, slug);
  writeTrail(goal, true);
  return { slug: goal.slug, folder: `goals/${goal.slug}` };
}
