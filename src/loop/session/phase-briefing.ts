import { getText } from '../../ledger/blobs.ts';
import { storeResult } from '../../tools/results/store.ts';
import { MAX_RESULT_CHARS } from '../../tools/room.ts';
import { brief } from '../consulting/briefing.ts';
import { contextOf } from '../consulting/context.ts';
import type { Goal } from '../goal.ts';
import { describeActions } from '../phases/decide.ts';
import decide from '../prompts/decide.md';
import observe from '../prompts/observe.md';
import orient from '../prompts/orient.md';
import review from '../prompts/review.md';
import risk from '../prompts/risk.md';
import frame from './phase-briefing.md';

const INSTRUCTIONS = { observe, orient, decide, risk, review };

export type SubmittedPhase = keyof typeof INSTRUCTIONS;

/** What a runner's agent would be told for a phase. What has to be cut is stored whole. */
export function phaseBriefing(goal: Goal, phase: SubmittedPhase): string {
  const how = `Change no file. Call advance_goal again for ${phase}, with that object as document.`;
  const { text, files } = brief({
    template: frame.replace('{{instructions}}', () => `${INSTRUCTIONS[phase].trim()}\n\n${how}`),
    context: { ...contextOf(goal, { isInFull: true }), actions: describeActions(goal) },
    maxBytes: MAX_RESULT_CHARS,
    state: goal.state,
    contract: goal.contract,
    protectedFiles: [],
    outputOf: (digest: string): string => getText(goal.database, digest),
    pathOf: (name: string): string => name,
  });
  const store = (whole: string): string => storeResult({ home: goal.database.home, env: goal.env }, whole).id;
  return Object.entries(files).reduce(
    (briefing, [name, whole]) =>
      briefing.replace(`in ${name}]`, `under the id ${store(whole)} of restore_tool_result]`),
    text,
  );
}
