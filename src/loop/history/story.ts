import type { EventOf, GoalEvent, Recorded } from '../../goal/machine/events.ts';
import type { Spend } from '../../goal/state/budget.ts';
import type { Plan, Step } from '../../goal/state/course.ts';
import type { Phase, Provider, Reasoning } from '../../goal/state/cycle.ts';
import type { Documents } from '../../goal/state/documents.ts';
import type { Strength, Verdict } from '../../goal/state/evidence.ts';
import type { Authority } from '../../goal/state/gate.ts';
import type { Signal } from '../../goal/state/signal.ts';
import type { Standing } from '../../goal/state/standing.ts';
import type { TurnEnding, TurnResult } from '../../goal/state/turn.ts';
import { evidenceIn } from '../../goal/views/timeline.ts';
import { signalsOf } from '../../ledger/signals.ts';
import type { Goal } from '../goal.ts';
import { hostedWork } from './hosted-call.ts';

const PAGE = 50;
const PROBE = 10;
const MOST_SIGNALS = 200;

/** A call of an agent, or an action. One with no result yet has no `endedAt`. */
export interface Call {
  id: string;
  phase: Phase;
  provider: Provider | null;
  step: Step | null;
  authority: Authority | null;
  /** Digest of the stored briefing or command. Empty for a turn in a host. */
  input: string;
  beganAt: number;
  endedAt: number | null;
  ending: TurnEnding | null;
  spend: Spend | null;
  said: string;
  changed: TurnResult['changed'];
}

/** One iteration, or one occurrence that found nothing to do, from signal to verdict. */
export interface Story {
  iteration: number;
  /** The number of its first event, which names it for good. */
  seq: number;
  lastSeq: number;
  beganAt: number;
  endedAt: number;
  /** The latest document of each phase. */
  phases: { [Name in Reasoning]?: { provider: Provider; beganAt: number; at: number; document: Documents[Name] } };
  signals: Signal[];
  plans: Plan[];
  calls: Call[];
  /** The last call of act, and why it failed if it was a declared action that did. */
  act: Call | null;
  problem: string | null;
  verdicts: { criterion: string; verdict: Verdict; strength: Strength; summary: string; at: number }[];
  /** Where it left the goal, if the status changed. */
  standing: Standing | null;
}

/**
 * A goal's iterations, newest first. The ledger is read no further back than the caller goes, nor past the occurrence
 * in which the event `since` lies.
 */
export function* storiesOf(goal: Goal, since = 0, until = Number.MAX_SAFE_INTEGER): Generator<Story> {
  let [events, pending, iteration]: [Recorded[], Recorded[], number | null] = [[], [], null];
  for (const event of backwards(goal, until)) {
    const own = iterationOf(event);
    const isAnother = iteration !== null && own !== null && own !== iteration;
    if (iteration !== null && (isAnother || event.type === 'occurrence_began')) {
      yield storyOf(goal, iteration, events.reverse());
      [events, iteration] = [[], null];
    }
    if (event.type === 'occurrence_began') {
      if (event.seq <= since) return;
      pending = [];
    }
    // An event that names no iteration belongs to the one before it.
    pending.push(event);
    if (own === null) continue;
    events.push(...pending);
    [pending, iteration] = [[], own];
  }
  if (iteration !== null) yield storyOf(goal, iteration, events.reverse());
}

/** A place in the chain a little past an iteration's last event. Halving finds it, so an old one costs as a new one does. */
export function pastIteration({ chain }: Goal, iteration: number): number {
  let [low, high] = [0, chain.head().seq + 1];
  while (high - low > PAGE) {
    const middle = Math.floor((low + high) / 2);
    // The next iteration may have begun to look around before this one is reviewed.
    const isPast = chain.before(middle, PROBE).some((event) => (iterationOf(event) ?? 0) > iteration + 1);
    [low, high] = isPast ? [low, middle] : [middle, high];
  }
  return high;
}

function* backwards({ chain }: Goal, until: number): Generator<Recorded> {
  for (let page = chain.before(until, PAGE); page[0]; page = chain.before(page[0].seq, PAGE)) {
    yield* page.toReversed();
  }
}

function iterationOf(event: Recorded): number | null {
  if (event.type === 'turn_intended') return event.intent.iteration;
  return 'iteration' in event ? event.iteration : null;
}

function storyOf(goal: Goal, iteration: number, events: Recorded[]): Story {
  const all = <Type extends GoalEvent['type']>(type: Type): EventOf<Type>[] =>
    events.filter((event): event is Recorded & EventOf<Type> => event.type === type);
  const [first, last] = [events[0], events.at(-1)];
  const calls = all('turn_intended').map((intended) =>
    callOf(
      intended,
      all('turn_finished').find(({ id }) => id === intended.intent.id),
    ),
  );
  calls.push(...all('session_turn_begun').map((begun) => hostedCallOf(begun, all('session_worked'))));
  const phases: Story['phases'] = Object.fromEntries(
    all('phase_finished').map(({ outcome: { phase, provider, document }, at, ms }) => {
      const beganAt = Math.min(
        at - ms,
        ...calls.flatMap((call) => (call.phase === phase && call.beganAt <= at ? call.beganAt : [])),
      );
      return [phase, { provider, beganAt, at, document: goal.document(document) }];
    }),
  );
  const acted = all('turn_finished').findLast(({ charged }) => charged);
  // In a host, the checks may run several times in one turn.
  const inHost = all('session_worked').length > 0 ? all('checked').at(-1) : undefined;
  const checked = acted ? all('checked').find(({ seq }) => seq > acted.seq) : inHost;
  const judged = [
    ...(checked ? [checked] : []),
    ...all('phase_finished'),
    ...all('session_attested'),
    ...all('answered'),
  ];
  const verdicts = judged.flatMap((event) =>
    evidenceIn(event).map(({ criterion, verdict, strength, summary }) => ({
      criterion,
      verdict,
      strength,
      summary,
      at: event.at,
    })),
  );
  const times = [
    ...Object.values(phases).map(({ at }) => at),
    ...calls.map((call) => call.endedAt ?? call.beganAt),
    ...verdicts.map(({ at }) => at),
  ];
  return {
    iteration,
    seq: first?.seq ?? 0,
    lastSeq: last?.seq ?? 0,
    beganAt: Math.min(first?.at ?? 0, ...Object.values(phases).map(({ beganAt }) => beganAt)),
    endedAt: Math.max(first?.at ?? 0, ...times),
    phases,
    signals: phases.observe ? signalsOf(goal.database, phases.observe.document.batch, MOST_SIGNALS) : [],
    plans: all('planned').map(({ plan }) => plan),
    calls,
    act: calls.findLast(({ phase }) => phase === 'act') ?? null,
    problem: all('step_judged').at(-1)?.problem ?? null,
    verdicts,
    standing: all('status_changed').findLast(({ standing }) => standing.status !== 'ready')?.standing ?? null,
  };
}

function callOf({ intent, at }: EventOf<'turn_intended'>, finished: EventOf<'turn_finished'> | undefined): Call {
  const { id, phase = 'act', provider = null, step = null, authority = null, briefing } = intent;
  const { ending = null, spend = null, said = '', changed = { paths: [], total: 0 } } = finished?.result ?? {};
  const times = { beganAt: at, endedAt: finished?.at ?? null };
  return { id, phase, provider, step, authority, input: briefing, ...times, ending, spend, said, changed };
}

function hostedCallOf({ seq, at }: EventOf<'session_turn_begun'>, pieces: EventOf<'session_worked'>[]): Call {
  const provider = { name: 'a host', reason: 'its conversation held the goal' };
  const endedAt = pieces.at(-1)?.at ?? null;
  const turn = {
    id: `session-${seq}`,
    phase: 'act',
    provider,
    step: null,
    authority: null,
    input: '',
    said: '',
  } as const;
  return {
    ...turn,
    beganAt: at,
    endedAt,
    ending: endedAt === null ? null : { kind: 'finished' },
    ...hostedWork(pieces),
  };
}

/** Whether anything came of it besides a look at the sources. */
export function isEventful({ calls, phases }: Story): boolean {
  return calls.length > 0 || Object.keys(phases).length > 1 || (phases.observe?.document.signals ?? 1) > 0;
}
