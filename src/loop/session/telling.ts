import { failingPart } from '../../checks/excerpt.ts';
import { fill, tagged } from '../../goal/markup.ts';
import { statusWord, usageText } from '../../goal/session/binding.ts';
import { getShownStrength } from '../../goal/state/evidence.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { evidenceFor, openCriteria, verdictOf } from '../../goal/state/state.ts';
import { byteLength, firstBytes, oneLine } from '../../goal/text.ts';
import { getText } from '../../ledger/blobs.ts';
import { summariseMemory } from '../../tools/memory/summary.ts';
import { summarisePlan } from '../../tools/plan/describe.ts';
import { goalFileName } from '../../workspace/project.ts';
import { describeCriteria } from '../consulting/briefing.ts';
import type { Goal } from '../goal.ts';
import bounds from './bounds.md';
import { requirementsIn } from './evidence.ts';
import template from './goal.md';
import type { HostedGoal } from './hosted.ts';
import howAttested from './how-attested.md';
import howSigned from './how-signed.md';

/** Hosts swap a hook's text for a file path at about 10 KB. With the fixed text, these shares stay below that. */
const BYTES = { objective: 2000, constraints: 800, note: 600, criteria: 2000, failures: 1800, plan: 700, memory: 500 };

const OPENINGS = {
  attach: 'This conversation works on the goal',
  continue: 'Keep going: not every criterion is met yet in the goal',
  show: 'The goal of this conversation is',
};

/** The goal as a model is told it: at first, after a compaction, when it tries to stop early and when it asks. */
export function tell(hosted: HostedGoal, occasion: keyof typeof OPENINGS): string {
  const { goal, state, binding } = hosted;
  const { objective, constraints = [] } = state.signature ? goal.contract : requirementsIn(goal);
  const context = { root: goal.root, home: goal.database.home, env: goal.env, goal: goal.chain.entry.id };
  const section = (name: keyof typeof BYTES, text: string): string => {
    const more = byteLength(text) > BYTES[name] ? `\n[Shortened. See ${goalFileName(goal.slug)}]` : '';
    return text && tagged(name, firstBytes(text, BYTES[name]) + more);
  };
  const how = hosted.isPursued
    ? `${(state.signature ? howSigned : howAttested).trim()} ${bounds.trim()}`
    : `${oneLine(state.standing.detail, 400)}${isFinal(state.standing) ? '' : '\nDo not work on it until the user lets it go on.'}`;
  return fill(template, {
    opening: `${OPENINGS[occasion]} ${goal.slug} (${statusWord(binding)}, ${usageText(binding)}).`,
    objective: section('objective', objective),
    constraints: section('constraints', constraints.map((rule) => `- ${rule}`).join('\n')),
    note: section('note', state.note ?? ''),
    criteria: section(
      'criteria',
      state.signature ? describeCriteria(state, goal.contract) : describeRequirements(goal),
    ),
    failures: section('failures', failuresOf(goal)),
    plan: summarisePlan(context, BYTES.plan),
    memory: occasion === 'attach' ? summariseMemory(context, BYTES.memory) : '',
    how,
  }).trim();
}

/** Open ones first, so that they are the last to be cut. */
function describeRequirements(goal: Goal): string {
  const { state } = goal;
  const { requirements } = requirementsIn(goal);
  const isMet = (id: string): number => Number(verdictOf(state, id) === 'met');
  const share = Math.max(24, Math.floor(BYTES.criteria / requirements.length) - 40);
  return requirements
    .toSorted((a, b) => isMet(a.id) - isMet(b.id))
    .map(({ id, text, run }) => {
      const evidence = evidenceFor(state, id);
      const mark = evidence ? `${evidence.verdict}${isMet(id) ? `, ${getShownStrength(evidence)}` : ''}` : 'open';
      return `- ${id} [${mark}]: ${oneLine(`${text}${run ? ` (show it with \`${run}\`)` : ''}`, share)}`;
    })
    .join('\n');
}

function failuresOf({ state, database }: Goal): string {
  const failed = openCriteria(state).flatMap(({ id }) => {
    const { output, secret } = evidenceFor(state, id) ?? {};
    return output && !secret ? { id, output } : [];
  });
  const shown = failed.slice(0, 3);
  return shown
    .map(
      ({ id, output }) =>
        `Output of ${id}:\n${failingPart(getText(database, output).trimEnd(), BYTES.failures / shown.length - 100)}`,
    )
    .join('\n\n');
}
