import { failingPart } from '../../checks/excerpt.ts';
import type { Contract, Criterion } from '../../goal/contract/contract.ts';
import { criteriaOf } from '../../goal/contract/terms.ts';
import { fill, tagged } from '../../goal/markup.ts';
import { formatAmount, METER_NAMES, METERS } from '../../goal/state/budget.ts';
import { budgetLeft, evidenceFor, type GoalState, openCriteria, verdictOf } from '../../goal/state/state.ts';
import type { Attempt } from '../../goal/state/turn.ts';
import { byteLength, firstBytes, listOf } from '../../goal/text.ts';

export const MAX_BRIEFING_BYTES = 10_000;
/** Tags and blank lines around one section. */
const FRAME_BYTES = 48;

/** These get a larger claim on the room than the rest of the context. */
const WEIGHTY = ['task', 'signals', 'diff', 'errors', 'judge', 'plan'];

/** The sections that only some prompts have. One that `context` leaves out is empty. */
const CONTEXT_SECTIONS = [
  'signals',
  'earlier',
  'orientation',
  'decision',
  'task',
  'spec',
  'horizon',
  'setback',
  'plan',
  'memory',
  'actions',
  'diff',
  'judge',
  'errors',
] as const;

export type PromptContext = Partial<Record<(typeof CONTEXT_SECTIONS)[number], string>>;

export interface BriefingInput {
  template: string;
  /** More sections, by the name of their place in the template. */
  context?: PromptContext;
  maxBytes?: number;
  state: GoalState;
  contract: Contract;
  /** The protected files, in a few lines. */
  protectedFiles: readonly string[];
  /** Reads a check's stored output. */
  outputOf(digest: string): string;
  /** Where the report goes, and the files that hold whatever had to be cut. */
  pathOf(name: string): string;
}

export interface Briefing {
  text: string;
  /** The whole of each section that was cut, by file name. */
  files: Record<string, string>;
}

interface Section {
  name: string;
  whole: string;
  /** Its claim on the room, against the other sections that do not fit. */
  weight: number;
  shorten?(bytes: number): string;
}

export function brief(input: BriefingInput): Briefing {
  const { state, pathOf, template, maxBytes = MAX_BRIEFING_BYTES } = input;
  const left = budgetLeft(state);
  const fixed = {
    iteration: String(state.usage.iterations + 1),
    left: METERS.flatMap((meter) =>
      left[meter] === null ? [] : `${METER_NAMES[meter]} ${formatAmount(meter, left[meter])}`,
    ).join(', '),
    report: pathOf('report.json'),
  };
  const allSections = sectionsOf(input);
  const sections = allSections.filter(({ name, whole }) => whole !== '' && template.includes(`{{${name}}}`));
  const files: Record<string, string> = {};
  const texts = Object.fromEntries(allSections.map(({ name }) => [name, '']));

  // Those that need least go first, so that the room which they leave passes to the rest.
  const need = ({ whole, weight }: Section): number => whole.length / weight;
  let room = maxBytes - byteLength(fill(template, { ...fixed, ...texts }));
  let weights = sections.reduce((sum, { weight }) => sum + weight, 0);
  for (const { name, whole, weight, shorten } of sections.sort((a, b) => need(a) - need(b))) {
    const share = Math.floor((room * weight) / weights) - FRAME_BYTES;
    const pointer = `\n[Shortened. The whole text is in ${pathOf(`${name}.txt`)}]`;
    const bytes = share - byteLength(pointer);
    const shown = shorten?.(bytes) ?? whole;
    const fits = shown === whole && byteLength(tagged(name, whole)) <= share + FRAME_BYTES;
    if (!fits) files[`${name}.txt`] = whole;
    texts[name] = fits ? tagged(name, whole) : cutInside(name, shown, bytes, pointer);
    room -= byteLength(texts[name]) + 2;
    weights -= weight;
  }
  return { text: fill(template, { ...fixed, ...texts }), files };
}

// Escaping can lengthen text, so the cut comes after it.
function cutInside(name: string, text: string, bytes: number, pointer: string): string {
  const escaped = tagged(name, firstBytes(text, bytes)).split('\n').slice(1, -1).join('\n');
  return tagged(name, firstBytes(escaped, bytes) + pointer);
}

function sectionsOf({ state, contract, protectedFiles, outputOf, context = {} }: BriefingInput): Section[] {
  const failures = openCriteria(state).flatMap(({ id }) => {
    const { output: digest, secret } = evidenceFor(state, id) ?? {};
    const output = digest && !secret ? outputOf(digest).trimEnd() : '';
    return output ? { heading: `Output of ${id}:\n`, output } : [];
  });
  const shortenFailures = (bytes: number): string =>
    failures
      .map(({ heading, output }) => heading + failingPart(output, bytes / failures.length - byteLength(heading) - 2))
      .join('\n\n');
  return [
    { name: 'objective', weight: 4, whole: contract.objective },
    { name: 'constraints', weight: 3, whole: (contract.constraints ?? []).map((rule) => `- ${rule}`).join('\n') },
    { name: 'note', weight: 3, whole: state.note ?? '' },
    { name: 'criteria', weight: 3, whole: describeCriteria(state, contract) },
    {
      name: 'failures',
      weight: 4,
      whole: failures.map(({ heading, output }) => heading + output).join('\n\n'),
      shorten: shortenFailures,
    },
    { name: 'attempts', weight: 2, whole: state.attempts.toReversed().map(describeAttempt).join('\n') },
    { name: 'protected', weight: 1, whole: protectedFiles.join('\n') },
    { name: 'scope', weight: 2, whole: contract.scope ? `Write only in: ${contract.scope.join(', ')}` : '' },
    ...CONTEXT_SECTIONS.map((name) => ({
      name,
      whole: context[name] ?? '',
      weight: WEIGHTY.includes(name) ? 4 : 2,
      // Only what is new is passed on. The rest can be looked up.
      shorten: name === 'earlier' ? (): string => 'What was observed for earlier iterations.' : undefined,
    })),
  ];
}

export function describeCriteria(state: GoalState, contract: Contract): string {
  const isMet = (id: string): number => Number(verdictOf(state, id) === 'met');
  return criteriaOf(contract)
    .toSorted((a, b) => isMet(a.id) - isMet(b.id))
    .map((criterion) => `- ${criterion.id}: ${describeCriterion(state, criterion)}`)
    .join('\n');
}

function describeCriterion(state: GoalState, criterion: Criterion): string {
  const { id, ask, replaces } = criterion;
  if (ask) return `a person will be asked: ${ask}`;
  const { verdict, summary, failing = [], masked, skipped } = evidenceFor(state, id) ?? {};
  if (criterion.rubric && !verdict) return `${subjectOf(criterion)}: not judged yet`;
  const isOutward = state.terms.criteria.some((other) => other.id === id && other.isOutward);
  const regressed = state.review.issues.some((issue) => issue.criterion === id && issue.status === 'reopened');
  const result = skipped ? summary : `${regressed && !masked ? 'REGRESSED, ' : ''}NOT MET (${summary})`;
  return [
    `${subjectOf(criterion)}: ${verdict === 'met' ? 'met, keep it so' : result}`,
    isOutward && verdict !== 'met' && 'goalseal brings this about by a gated action. Leave it alone.',
    masked && 'Those changes did not count. Fix the code itself, or report "disputed" if a test really must change.',
    criterion['new-tests'] && 'It also needs tests of yours that fail on the code as it was signed.',
    replaces && `Every test that passed under \`${replaces}\` must pass under it, by the same name.`,
    ...failing.map((label) => `failing: ${label}`),
  ]
    .filter(Boolean)
    .join('\n  ');
}

function subjectOf({ run, holdout, file, url, rubric, action, contains = [], fresh }: Criterion): string {
  const holding = [contains]
    .flat()
    .map((part) => `, holding "${part}"`)
    .join('');
  if (file) return `the file ${file}${fresh ? ', written anew' : ''}${holding}`;
  if (url) return `${url} answers${holding}`;
  if (rubric) return `a reviewer judges by the rubric "${rubric}"`;
  if (action) return `goalseal runs the action ${action}`;
  return holdout ? 'a check that you cannot see' : `\`${run}\``;
}

function describeAttempt({ iteration, action, changed, said, outcome }: Attempt): string {
  const files = changed.total > 0 ? listOf(changed.paths, 5, changed.total) : 'nothing';
  return `- Iteration ${iteration}${action ? `, the action ${action},` : ''} changed ${files}.${said && ` It said: "${said}"`} Then: ${outcome ?? 'unchecked'}`;
}
