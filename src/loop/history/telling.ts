import { AGENT_STEP, type Plan } from '../../goal/state/course.ts';
import type { Provider } from '../../goal/state/cycle.ts';
import type { Authority } from '../../goal/state/gate.ts';
import { listOf } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import type { Call, Story } from './story.ts';

const MOST_STEPS = 20;

// The words that the trail, the trace and the brief share. They are plain text: each escapes them in its own way.

export function tellProvider({ name, model, reason }: Provider): string {
  return `${name}${model ? ` (${model})` : ''}, since ${reason}`;
}

function tellAuthority(authority: Authority | null): string {
  if (!authority || authority.kind === 'scope') return '';
  return authority.kind === 'grant'
    ? `, under grant ${authority.id} from ${authority.by}`
    : `, approved by ${authority.by}`;
}

export function tellAct({ step, provider, authority, ending, changed }: Call, problem: string | null): string {
  const isTurn = !step || step.action === AGENT_STEP;
  const what = isTurn ? `A turn of the agent (${provider?.name})` : `The ${step.reach} action ${step.action}`;
  const endings = { finished: 'finished', cut: 'was cut short', interrupted: 'was interrupted' };
  const cause = problem ?? (ending && 'message' in ending ? ending.message : null);
  const how = cause ? `failed (${cause})` : ending ? endings[ending.kind as keyof typeof endings] : 'has no result yet';
  const files = ending ? `, and changed ${listOf(changed.paths, 5, changed.total) || 'no file'}` : '';
  const by = tellAuthority(authority);
  return `${what}${by && `${by},`} ${how}${files}.`;
}

export function tellOption(option: NonNullable<Story['phases']['decide']>['document']['options'][number]): string {
  const { title, rationale, confidence, reversible, claims } = option;
  const restsOn = claims.length > 0 ? `; rests on claim ${listOf(claims.map(String), 10)}` : '';
  return `${title} ${rationale} (confidence ${Math.round(confidence * 100)}%; ${reversible ? '' : 'not '}reversible${restsOn})`;
}

export function tellPlan({ cause, steps, cost }: Plan): string {
  return `Plan: ${tellSteps(steps.map(({ action }) => action))} (cost ${cost}), since ${cause}`;
}

export function tellSteps(steps: readonly string[]): string {
  const more = steps.length > MOST_STEPS ? [`${steps.length - MOST_STEPS} more`] : [];
  return [...steps.slice(0, MOST_STEPS), ...more].join(' → ') || 'nothing';
}

export function tellOrigins({ origins }: Story['signals'][number]): string {
  return origins.map(({ source, where }) => `${source}: ${where}`).join('; ');
}

export function tellProvenance(signal: Story['signals'][number]): string {
  return `From ${tellOrigins(signal)}${signal.time === null ? '' : `, ${formatTime(signal.time)}`}`;
}
