import type { Contract } from '../contract/contract.ts';
import { factsGivenBy } from '../contract/facts.ts';
import { criteriaOf } from '../contract/terms.ts';
import { listOf } from '../text.ts';

const UNFALSIFIABLE =
  /\b(better|improved?|good|great|nicer?|cleaner|robust|high[- ]quality|user[- ]friendly|optimi[sz]ed?|faster|properly|appropriate(ly)?|reasonabl[ey])\b/i;
const OPEN_ENDED =
  /^keep (on )?\w+ing|\b(as \w+ as possible|continuous(ly)?|ongoing|forever|indefinitely|and so on|etc|every (hour|day|morning|week)|hourly|daily|weekly)\b/i;
const NEEDS_SOURCE = /\b(news|inbox|e-?mails|feeds?|alerts|headlines|competitors?)\b/i;
const CANNOT_FAIL = /^(true|:|exit 0|echo [^;&|]*)$|(\|\||;)\s*(true|:|exit 0)$/;
const REACHES_OUT =
  /\b((git|docker) push|(npm|pnpm|yarn|cargo|poetry) publish|twine upload|(kubectl|terraform) apply|gh (release|pr) (create|merge)|sendmail)\b(?!.*--dry-run)/;

/** Questions about a draft, for whoever signs it. They go by its wording, change nothing and never refuse it. */
export function critique(contract: Contract): string[] {
  return [...aboutObjective(contract), ...aboutCriteria(contract), ...aboutActions(contract), ...aboutReach(contract)];
}

function aboutObjective({ objective, criteria, every, sources = [], phases }: Contract): string[] {
  // The rest of a long objective is detail, where such words are harmless.
  const lead = objective.slice(0, 400);
  const isMeasured =
    /\d/.test(lead) ||
    criteria.some((one) => (one['at-most'] ?? one['at-least'] ?? one.rubric ?? one.ask) !== undefined);
  const [vague, endless, outside] = [UNFALSIFIABLE, OPEN_ENDED, NEEDS_SOURCE].map((words) => words.exec(lead)?.[0]);
  const isBlind = sources.length === 0 && !phases?.observe;
  const isJudged = criteria.every(({ run }) => run === undefined);
  return [
    vague &&
      !isMeasured &&
      `The objective says "${vague}". How would you tell? A bound (at-most, at-least) or a question (ask) can.`,
    endless &&
      !every &&
      `The objective says "${endless}", and a goal has an end. Where is that? For work that recurs, add \`every\`.`,
    outside &&
      isBlind &&
      isJudged &&
      `The objective mentions "${outside}", and there are no \`sources\`. Where should that come from?`,
    every &&
      isBlind &&
      criteria.some(({ fresh }) => fresh) &&
      'With no `sources`, every occurrence calls the agent. Is there something to watch?',
  ].filter((question): question is string => Boolean(question));
}

function aboutCriteria(contract: Contract): string[] {
  const criteria = criteriaOf(contract);
  const each = contract.criteria.flatMap((criterion) => {
    const { id, run, ask, rubric, 'at-most': most, 'at-least': least } = criterion;
    const words = ask ?? rubric ?? '';
    const vague = words.length < 60 && UNFALSIFIABLE.exec(words)?.[0];
    if (vague) return `${id} turns on "${vague}". What would make the answer no?`;
    return run && (most ?? least) === undefined && CANNOT_FAIL.test(run)
      ? `${id} checks nothing: its command cannot fail. What should it look at?`
      : [];
  });
  const isBareFile = ({ file, contains }: (typeof criteria)[number]): boolean => file !== undefined && !contains;
  return [
    ...each,
    ...(criteria.every(({ rubric }) => rubric)
      ? ["Only a model's word decides this goal. Is there a file, an address or a command to check too?"]
      : []),
    ...(criteria.every(isBareFile)
      ? ['Any text in the file would meet this goal. What must it hold (contains), or who judges it (rubric, ask)?']
      : []),
  ];
}

function aboutActions(contract: Contract): string[] {
  const { criteria, actions = [], phases } = contract;
  const used = new Set([...criteria.map(({ id }) => id), ...actions.flatMap(({ needs = [] }) => needs)]);
  const idle = actions
    .filter((action) => !factsGivenBy(action, contract).some((fact) => used.has(fact)))
    .map(({ id }) => id);
  if (idle.length === 0 || phases?.decide) return [];
  return [`No criterion needs ${listOf(idle)}, so no plan will run it. Should one say \`action: ${idle[0]}\`?`];
}

function aboutReach({ actions = [] }: Contract): string[] {
  return actions.flatMap(({ id, run = '', outward }) => {
    const words = outward === undefined && REACHES_OUT.exec(run)?.[0];
    return words ? `${id} runs "${words}" unasked, and again if it is cut off. Should it say \`outward: true\`?` : [];
  });
}
