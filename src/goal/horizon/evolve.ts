import type { Recorded } from '../machine/events.ts';
import type { GoalState } from '../state/state.ts';
import { isProved, provedAt } from './milestones.ts';
import type { HorizonEntry, HorizonRecord } from './record.ts';
import { type HorizonTerms, linkedGoals } from './terms.ts';

const HAND_OFFS_KEPT = 5;
const ASSUMPTIONS_KEPT = 50;

/** Folds `event` into the horizon's record. The rest of `state` has it already. */
export function withHorizon(state: GoalState, event: Recorded): GoalState {
  const terms = state.terms.horizon;
  if (!terms) return state;
  const record = state.horizon ?? begun(state, terms, event.at);
  const next = { ...record, ...changes(record, terms, event) };
  const proved = terms.milestones.flatMap((milestone) => {
    const at = provedAt(next, milestone) ?? (milestone.criteria.every((id) => isProved(state, id)) && event.at);
    return at === false ? [] : { criteria: milestone.criteria.join(), at };
  });
  return { ...state, horizon: { ...next, proved } };
}

function begun(state: GoalState, terms: HorizonTerms, at: number): HorizonRecord {
  return {
    first: { at, criteria: state.terms.criteria.map(({ id }) => id), goals: linkedGoals(terms) },
    baseline: { files: [], goals: [] },
    linksDone: [],
    proved: [],
    assumptions: [],
    assumptionsMade: 0,
    handOffs: [],
    unclosed: { count: 0, lastAt: 0 },
    touchedAt: at,
  };
}

function changes(record: HorizonRecord, terms: HorizonTerms, event: Recorded): Partial<HorizonRecord> {
  if (event.type === 'horizon') return afterEntry(record, event.entry, event);
  if (event.type === 'turn_finished') return { touchedAt: event.at };
  if (event.type !== 'signed') return {};
  // To sign again is to answer what was refuted.
  const assumptions = record.assumptions.filter(
    ({ text, isSigned, refuted }) => !refuted && (!isSigned || terms.assumptions.includes(text)),
  );
  return { ...assuming({ ...record, assumptions }, terms.assumptions, true), touchedAt: event.at };
}

function afterEntry(record: HorizonRecord, entry: HorizonEntry, { at, actor }: Recorded): Partial<HorizonRecord> {
  switch (entry.kind) {
    case 'baseline':
      return { baseline: entry.baseline };
    case 'links_done':
      return { linksDone: entry.goals };
    case 'checked_in':
      return { unclosed: { count: record.unclosed.count + 1, lastAt: at } };
    case 'checked_out': {
      const number = (record.handOffs.at(-1)?.number ?? 0) + 1;
      const handOff = { number, at, by: actor.name, digest: entry.handOff, snapshot: entry.snapshot };
      const assumptions = record.assumptions.map((assumption) => {
        const refutation = entry.refuted.find(({ number }) => number === assumption.number);
        return refutation ? { ...assumption, refuted: { at, because: refutation.because } } : assumption;
      });
      return {
        ...assuming({ ...record, assumptions }, entry.assumed, false),
        handOffs: [...record.handOffs, handOff].slice(-HAND_OFFS_KEPT),
        unclosed: { count: 0, lastAt: 0 },
        touchedAt: at,
      };
    }
  }
}

function assuming(record: HorizonRecord, texts: readonly string[], isSigned: boolean): Partial<HorizonRecord> {
  const added = [...new Set(texts)]
    .filter((text) => !record.assumptions.some((old) => old.text === text))
    .map((text, index) => ({ number: record.assumptionsMade + index + 1, text, isSigned, refuted: null }));
  const all = [...record.assumptions, ...added];
  // Only a signature clears what a person signed or has yet to answer, however many are recorded after it.
  const dropped = all
    .filter((one) => !one.isSigned && !one.refuted)
    .slice(0, Math.max(0, all.length - ASSUMPTIONS_KEPT));
  return {
    assumptions: all.filter((one) => !dropped.includes(one)),
    assumptionsMade: record.assumptionsMade + added.length,
  };
}
