import { AGENT_STEP } from '../../goal/state/course.ts';
import { toUsd } from '../../goal/units.ts';
import { getText } from '../../ledger/blobs.ts';
import type { Goal } from '../goal.ts';
import type { Call, Story } from './story.ts';

export type Attributes = Record<string, string | number | boolean | null | undefined>;

/** A piece of an iteration, before any convention has named it. */
export interface Span {
  /** Unique in its iteration, and the same in every export. */
  key: string;
  kind: 'iteration' | 'phase' | 'agent' | 'action' | 'verdict';
  name: string;
  parent: string | null;
  beganAt: number;
  endedAt: number;
  /** A short name for what went wrong. It holds no outside text. */
  error?: string;
  model?: string;
  tokens?: number | null;
  usd?: number | null;
  facts: Attributes;
  /** Only where content was asked for. */
  input?: string;
  output?: string;
}

const ROOT = 'iteration';

/** Without content, spans hold only the goal's own names, counts and times. */
export function spansOf(goal: Goal, story: Story, withContent: boolean): Span[] {
  const { iteration, beganAt, endedAt, phases, calls, verdicts, standing } = story;
  const content = (input?: () => string, output?: string): Pick<Span, 'input' | 'output'> =>
    withContent ? { input: input?.(), output } : {};
  const root: Span = {
    key: ROOT,
    kind: 'iteration',
    name: goal.slug,
    parent: null,
    beganAt,
    endedAt,
    facts: { iteration, status: standing?.status, reason: standing?.reason },
    ...content(() => goal.contract.objective, standing?.detail),
  };
  const phaseSpans = Object.entries(phases).map(([name, { provider, document, at, beganAt: from }]): Span => {
    const counts =
      name === 'observe'
        ? { signals: phases.observe?.document.signals, gaps: phases.observe?.document.gaps.length }
        : {};
    const whole = name === 'observe' ? { ...document, signals: story.signals } : document;
    const times = { beganAt: from, endedAt: at };
    return {
      key: name,
      kind: 'phase',
      name,
      parent: ROOT,
      ...times,
      facts: { provider: provider.name, ...counts },
      ...content(undefined, JSON.stringify(whole)),
    };
  });
  const callSpans = calls.map(
    (call): Span => ({
      ...spanOfCall(call, story),
      ...content(() => call.input && getText(goal.database, call.input), call.said),
    }),
  );
  const verdictSpans = verdicts.map(
    ({ criterion, verdict, strength, summary, at }, index): Span => ({
      key: `verdict ${index}`,
      kind: 'verdict',
      name: criterion,
      parent: ROOT,
      beganAt: at,
      endedAt: at,
      facts: { verdict, strength },
      ...content(undefined, summary),
    }),
  );
  return [root, ...phaseSpans, ...callSpans, ...verdictSpans];
}

function spanOfCall(call: Call, { phases, act, problem }: Story): Span {
  const { id, phase, provider, step, authority, beganAt, endedAt, ending, spend, changed } = call;
  const isCommand = step?.by === 'command';
  const failure = ending?.kind === 'finished' ? (call === act && problem ? 'no_effect' : undefined) : ending?.kind;
  return {
    key: id,
    kind: isCommand ? 'action' : 'agent',
    name: isCommand ? step.action : (provider?.name ?? AGENT_STEP),
    parent: phase in phases ? phase : ROOT,
    beganAt,
    endedAt: endedAt ?? beganAt,
    error: failure,
    model: provider?.model,
    tokens: spend?.tokens,
    usd: typeof spend?.microUsd === 'number' ? toUsd(spend.microUsd) : null,
    facts: {
      phase,
      action: step?.action,
      reach: step?.reach,
      authority: authority?.kind,
      files_changed: ending && changed.total,
      usage_is_partial: spend?.partial,
    },
  };
}
