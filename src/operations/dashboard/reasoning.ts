import type { EventOf } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Provider } from '../../goal/state/cycle.ts';
import type { Documents } from '../../goal/state/documents.ts';
import { firstBytes, lastBytes, plain } from '../../goal/text.ts';
import { getText } from '../../ledger/blobs.ts';
import { signalById } from '../../ledger/signals.ts';
import type { Goal } from '../../loop/goal.ts';
import { openSigned } from '../open-goal.ts';
import type { Project } from '../project.ts';

const EVENTS_TO_DECISION = 20;
const TEXT_BYTES = 20_000;

export type Orientation = Documents['orient'] & {
  provider: Provider;
  /** What was then chosen, if anything was. */
  decision: Documents['decide']['options'][number] | null;
};

/** What a claim cites, as it was recorded. */
export interface Observation {
  cite: string;
  title: string;
  from: string[];
  at: number | null;
  text: string;
}

/** The orientation that event `seq` recorded. */
export function orientationAt(project: Project, slug: string, seq: number): Orientation {
  const goal = openSigned(project, slug, 'it has observed nothing');
  const { outcome, iteration } = orientEvent(goal, seq);
  const decided = goal.chain
    .before(seq + EVENTS_TO_DECISION, EVENTS_TO_DECISION - 1)
    .flatMap((event) =>
      event.type === 'phase_finished' && event.seq > seq && event.iteration === iteration ? event.outcome : [],
    )
    .find(({ phase }) => phase === 'decide' || phase === 'orient');
  const options = decided?.phase === 'decide' ? goal.document<Documents['decide']>(decided.document).options : [];
  return {
    ...goal.document<Documents['orient']>(outcome.document),
    provider: outcome.provider,
    decision: options[0] ?? null,
  };
}

/** What lies behind one claim of that orientation. The first claim is 0. */
export function observationsFor(project: Project, slug: string, seq: number, claim: number): Promise<Observation[]> {
  const goal = openSigned(project, slug, 'it has observed nothing');
  const { cites = [] } =
    goal.document<Documents['orient']>(orientEvent(goal, seq).outcome.document).claims[claim] ?? {};
  return Promise.all(
    cites.map(async (cite) => {
      const { text, ...found } = await observed(goal, seq, cite);
      return { cite, from: [], at: null, ...found, text: plain(firstBytes(text, TEXT_BYTES)) };
    }),
  );
}

function orientEvent({ chain, slug }: Goal, seq: number): EventOf<'phase_finished'> {
  const [event] = chain.before(seq + 1, 1);
  if (event?.seq === seq && event.type === 'phase_finished' && event.outcome.phase === 'orient') return event;
  throw new Refusal('not_found', `Event ${seq} of ${slug} is no orientation.`, 'Choose an iteration from the grid.');
}

async function observed(
  goal: Goal,
  seq: number,
  cite: string,
): Promise<Partial<Observation> & Pick<Observation, 'title' | 'text'>> {
  const { chain, database, snapshots } = goal;
  const [, kind, name = ''] = /^(check|gap|file):(.*)$/s.exec(cite) ?? [];
  if (kind === 'gap') {
    const event = chain.latest('phase_finished', ({ outcome }) => outcome.phase === 'observe', seq);
    const gaps = event ? goal.document<Documents['observe']>(event.outcome.document).gaps : [];
    const problems = gaps.flatMap(({ source, problem }) => (source === name ? problem : []));
    return { title: `${name} could not be read`, at: event?.at ?? null, text: problems.join('\n') };
  }
  if (kind) {
    const { round, at = null } = chain.latest('checked', undefined, seq) ?? {};
    if (kind === 'file')
      return { title: name, at, text: (await snapshots.store.textAt(round?.left ?? '', name)) ?? '' };
    const { summary = 'no command was run', output } =
      round?.findings.find(({ criterion }) => criterion === name) ?? {};
    return { title: `${name}: ${summary}`, at, text: output ? lastBytes(getText(database, output), TEXT_BYTES) : '' };
  }
  const signal = signalById(database, chain.entry.id, cite);
  if (!signal) return { title: 'This signal is no longer kept', text: '' };
  return {
    title: signal.title,
    at: signal.time,
    text: signal.text,
    from: signal.origins.map(({ source, where }) => `${source}: ${where}`),
  };
}
