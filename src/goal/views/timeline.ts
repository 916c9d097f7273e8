import type { Recorded } from '../machine/events.ts';
import type { Spend } from '../state/budget.ts';
import { type Evidence, type Finding, getCheckStrength } from '../state/evidence.ts';
import type { TurnResult } from '../state/turn.ts';

const NOTHING: Spend = { tokens: 0, microUsd: 0 };

/** One criterion at one column. */
export interface Cell
  extends Pick<Evidence, 'criterion' | 'verdict' | 'summary' | 'strength' | 'sealed' | 'masked' | 'tests' | 'number'> {
  /** The event that holds its evidence. */
  seq: number;
  /** How it differs from the column before. */
  shift: 'fixed' | 'regressed' | null;
}

/** A turn with the checks that judged it, or checks that no turn led to. */
export interface Column {
  seq: number;
  at: number;
  kind: 'signed' | 'turn' | 'recheck';
  /** The iterations begun so far. */
  iteration: number;
  /** The declared action that the turn carried out. */
  action?: string;
  cells: Cell[];
  /** Null until the turn has ended, and for one inside a host, which records no result. */
  turn: Pick<TurnResult, 'said' | 'ending' | 'request' | 'trespass'> | null;
  cost?: { spend: Spend; ms: number };
}

/** An event that holds an orientation. */
export interface Oriented {
  seq: number;
  iteration: number;
}

/** What came before a stretch of events. */
export interface Prelude {
  iteration: number;
  findings: Finding[];
}

export function columnsOf(events: readonly Recorded[], prelude: Prelude): Column[] {
  const columns: Column[] = [];
  // Calls that only reason, or that met a rate limit, are paid for with the turn that follows them.
  let spend = NOTHING;
  let open = '';
  for (const event of events) {
    const last = columns.at(-1);
    const { seq, at } = event;
    const blank = { seq, at, iteration: last?.iteration ?? prelude.iteration, cells: [], turn: null };
    if (event.type === 'signed') columns.push({ ...blank, kind: 'signed' });
    if (event.type === 'turn_intended' && !event.intent.phase) {
      open = event.intent.id;
      columns.push({ ...blank, kind: 'turn', iteration: event.intent.iteration, action: event.intent.step?.action });
    }
    if (event.type === 'session_turn_begun') columns.push({ ...blank, kind: 'turn', iteration: blank.iteration + 1 });
    if (event.type === 'session_worked' && last?.kind === 'turn') {
      last.cost = { spend: sum(last.cost?.spend ?? NOTHING, event.spend), ms: (last.cost?.ms ?? 0) + event.ms };
    }
    if (event.type === 'turn_finished') {
      const { said, ending, request, trespass } = event.result;
      spend = sum(spend, event.result.spend);
      if (last?.kind !== 'turn' || open !== event.id) continue;
      if (!event.charged) columns.pop();
      else [last.turn, last.cost, spend] = [{ said, ending, request, trespass }, { spend, ms: event.ms }, NOTHING];
    }
    const cells = evidenceIn(event).map((evidence) => cellOf(evidence, seq));
    if (cells.length === 0) continue;
    if (last && (event.type !== 'checked' || last.cells.length === 0 || tellTheSame(last.cells, cells)))
      absorb(last, cells);
    else columns.push({ ...blank, kind: 'recheck', cells });
  }
  markShifts(columns, prelude.findings);
  return columns;
}

export function beginsTurn(event: Recorded): boolean {
  return event.type === 'session_turn_begun' || (event.type === 'turn_intended' && !event.intent.phase);
}

export function evidenceIn(event: Recorded): Omit<Evidence, 'snapshot'>[] {
  switch (event.type) {
    case 'checked':
      return event.round.findings.map((finding) => ({ ...finding, strength: getCheckStrength(finding) }));
    case 'phase_finished':
      return (event.outcome.attested ?? []).map((finding) => ({ ...finding, strength: 'attested' }));
    case 'session_attested':
      return event.findings.map((finding) => ({ ...finding, strength: 'attested' }));
    case 'answered':
      return event.criteria.map((criterion) => ({
        criterion,
        verdict: event.verdict,
        summary: event.summary,
        strength: 'confirmed',
      }));
    default:
      return [];
  }
}

function sum(a: Spend, b: Spend): Spend {
  const add = (meter: 'tokens' | 'microUsd'): number | null =>
    a[meter] === null || b[meter] === null ? null : a[meter] + b[meter];
  return { tokens: add('tokens'), microUsd: add('microUsd'), partial: a.partial || b.partial };
}

function cellOf(evidence: Omit<Evidence, 'snapshot'>, seq: number): Cell {
  const { criterion, verdict, summary, strength, sealed, masked, tests, number } = evidence;
  return { criterion, verdict, summary, strength, sealed, masked, tests, number, seq, shift: null };
}

// Each run begins by checking again, which is worth a column of its own only if it found something else.
function tellTheSame(before: readonly Cell[], after: readonly Cell[]): boolean {
  const gist = ({ criterion, verdict, masked, tests }: Cell): string =>
    [criterion, verdict, masked, tests?.failing].join();
  const known = new Set(before.map(gist));
  return after.every((cell) => known.has(gist(cell)));
}

function absorb(column: Column, cells: Cell[]): void {
  column.cells = [
    ...column.cells.filter((old) => !cells.some(({ criterion }) => criterion === old.criterion)),
    ...cells,
  ];
}

function markShifts(columns: readonly Column[], earlier: readonly Finding[]): void {
  const known = new Map(earlier.map(({ criterion, verdict }) => [criterion, verdict]));
  for (const cell of columns.flatMap(({ cells }) => cells)) {
    if (cell.verdict === 'unverified') continue;
    const before = known.get(cell.criterion);
    if (before === 'not_met' && cell.verdict === 'met') cell.shift = 'fixed';
    // What fails only under the seal was never fixed.
    if (before === 'met' && cell.verdict === 'not_met' && !cell.sealed) cell.shift = 'regressed';
    known.set(cell.criterion, cell.verdict);
  }
}

export function orientationsIn(events: readonly Recorded[]): Oriented[] {
  return events.flatMap((event) =>
    event.type === 'phase_finished' && event.outcome.phase === 'orient'
      ? { seq: event.seq, iteration: event.iteration }
      : [],
  );
}
