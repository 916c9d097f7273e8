import type { Contract, Criterion } from '../../goal/contract/contract.ts';
import { criteriaOf } from '../../goal/contract/terms.ts';
import type { CheckIsolation, Recorded } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import { describeUse, METER_NAMES, METERS } from '../../goal/state/budget.ts';
import type { Evidence } from '../../goal/state/evidence.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { firstBytes, lastBytes, plain } from '../../goal/text.ts';
import { type Moment, momentsOf } from '../../goal/views/moments.ts';
import {
  beginsTurn,
  type Column,
  columnsOf,
  evidenceIn,
  type Oriented,
  orientationsIn,
} from '../../goal/views/timeline.ts';
import { getJson, getText } from '../../ledger/blobs.ts';
import { type Activity, leaseOn } from '../../ledger/leases.ts';
import { stateNow } from '../../loop/liveness.ts';
import { loadGoalFile } from '../goal-file.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import type { Project } from '../project.ts';
import { wasMasked } from './masking.ts';
import { replansOf, type TriedPlan } from './replans.ts';

const TURNS_PER_PAGE = 12;
const EVENTS_PER_PAGE = 400;
const OBJECTIVE_BYTES = 8000;
const OUTPUT_BYTES = 100_000;

/** A stretch of a goal's history. */
export interface Timeline {
  columns: Column[];
  moments: Moment[];
  orientations: Oriented[];
  /** Pass it as `before` for the stretch before this one. Null at the start. */
  earlier: number | null;
}

export interface GoalPage extends GoalStatus {
  root: string;
  /** The newest event's hash. An answer names it, to say what it answers. */
  head: string;
  /** The files as the ledger last saw them. */
  snapshot: string;
  contract: Contract;
  isBudgetRaised: boolean;
  meters: { name: string; text: string; share: number | null }[];
  lately: Activity[];
  timeline: Timeline;
  plans: TriedPlan[];
  /** A conversation in a host moves it on, and no runner. */
  isHosted: boolean;
  /** Its files were rewound, and no agent has worked since. */
  isRewound: boolean;
  wasMasked: boolean;
  /** It is a series, and its occurrence is open and at rest. */
  canSkip: boolean;
}

export interface FullEvidence extends Omit<Evidence, 'snapshot'> {
  /** The criterion as it was signed at the time. */
  signed: Criterion | undefined;
  snapshot: string | null;
  at: number;
  isolation: CheckIsolation | null;
  /** The end of what the check printed. */
  printed: string;
  isCut: boolean;
}

/** All that a goal's page shows at first. It reads a bounded number of events, however many there are. */
export async function goalPage(project: Project, named?: string): Promise<GoalPage> {
  const slug = project.pick(named);
  const chain = project.chainOf(slug);
  // Read first, so that an event which slips in makes an answer stale rather than blind.
  const head = headOf(project, slug);
  const view = await status(project, slug);
  const contract = governing(project, slug);
  const lease = chain ? leaseOn(chain.database, chain.entry) : undefined;
  const state = stateNow(project.stateOf(slug), lease);
  const { usage, terms, session, leased, snapshot } = state;
  const objective = firstBytes(contract.objective, OBJECTIVE_BYTES);
  const recent = chain?.before(Number.MAX_SAFE_INTEGER, 10) ?? [];
  return {
    ...view,
    root: project.root,
    head,
    snapshot,
    contract: {
      ...contract,
      objective: objective + (objective === contract.objective ? '' : '…'),
      criteria: criteriaOf(contract),
    },
    isBudgetRaised: state.standing.isBudgetRaised ?? false,
    meters: METERS.map((meter) => {
      const cap = terms.budget[meter];
      return {
        name: METER_NAMES[meter],
        text: describeUse(meter, terms.budget, usage),
        share: cap && usage[meter] / cap,
      };
    }),
    lately: lease?.beat.lately ?? [],
    timeline: timeline(project, slug),
    isHosted: session !== undefined && !leased && (session.bound || !view.signed),
    plans: chain && contract.actions ? replansOf(chain) : [],
    isRewound: recent.findLast(({ type }) => type === 'rewound' || type === 'run_started')?.type === 'rewound',
    wasMasked: wasMasked(chain, state),
    canSkip:
      state.occurrence.isOpen && !leased && !isFinal(view) && !['scope', 'unknown_effect'].includes(view.reason ?? ''),
  };
}

/** The signed contract, or a session goal's requirements. Only for a draft does the file count. */
function governing(project: Project, slug: string): Contract {
  const { signature, session } = project.stateOf(slug);
  const digest = signature?.contract ?? session?.requirements;
  return digest ? getJson(project.database, digest) : loadGoalFile(project.root, slug).contract;
}

export function timeline(project: Project, slug: string, before = Number.MAX_SAFE_INTEGER): Timeline {
  const chain = project.chainOf(slug);
  const events = fromTurnOn(chain?.before(before, EVENTS_PER_PAGE) ?? []);
  const first = events[0]?.seq;
  if (!chain || first === undefined) return { columns: [], moments: [], orientations: [], earlier: null };
  const turn = chain.latest('turn_finished', undefined, first);
  const hosted = chain.state.session ? chain.since(turn?.seq ?? 0, 'session_turn_begun') : [];
  const prelude = {
    iteration: (turn ? turn.iteration - Number(!turn.charged) : 0) + hosted.filter(({ seq }) => seq < first).length,
    findings: chain.latest('checked', undefined, first)?.round.findings ?? [],
  };
  return {
    columns: columnsOf(events, prelude),
    moments: momentsOf(events),
    orientations: orientationsIn(events),
    earlier: first > 1 ? first : null,
  };
}

/** A stretch begins with the goal itself or with what led up to a turn, so that no turn is parted from its checks. */
function fromTurnOn(events: Recorded[]): Recorded[] {
  const turns = events.flatMap((event, at) => (beginsTurn(event) ? at : []));
  const [first] = turns.slice(-TURNS_PER_PAGE);
  if (first === undefined || (events[0]?.seq === 1 && first === turns[0])) return events;
  const endsColumn = (event: Recorded): boolean =>
    evidenceIn(event).length > 0 ||
    event.type === 'session_worked' ||
    (event.type === 'turn_finished' && event.charged);
  return events.slice(events.slice(0, first).findLastIndex(endsColumn) + 1);
}

/** What lies behind one verdict. */
export function evidenceAt(project: Project, slug: string, seq: number, criterion: string): FullEvidence {
  const chain = project.chainOf(slug);
  const [event] = chain?.before(seq + 1, 1) ?? [];
  const round = event?.type === 'checked' ? event.round : null;
  const found = event && evidenceIn(event).find((finding) => finding.criterion === criterion);
  if (event?.seq !== seq || !found) {
    throw new Refusal('not_found', `Event ${seq} of ${slug} holds no such verdict.`, 'Choose one from the grid.');
  }
  const output = found.output ? plain(getText(project.database, found.output)) : '';
  const printed = lastBytes(output, OUTPUT_BYTES);
  const { snapshot = null, isolation = null } = round ?? {};
  const digest = chain?.latest('signed', undefined, seq)?.signature.contract;
  const criteria = digest ? criteriaOf(getJson(project.database, digest)) : [];
  const signed = criteria.find(({ id }) => id === criterion);
  return { ...found, signed, at: event.at, snapshot, isolation, printed, isCut: printed !== output };
}

export function headOf(project: Project, slug: string): string {
  const head = project.chainOf(slug)?.head();
  return head?.seq ? head.hash : '';
}

/** Refuses an answer to a goal that has moved on since `seen` was its head. */
export function requireUnchanged(project: Project, slug: string, seen: string): void {
  if (headOf(project, slug) === seen) return;
  throw new Refusal('busy', `${slug} has changed since it was shown to you.`, 'Look again, and then answer.');
}
