import type { VNode } from 'preact';
import type { Verdict } from '../../../goal/state/evidence.ts';
import type { Standing } from '../../../goal/state/standing.ts';
import type { GoalCard } from '../../../goal/views/card.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';
export type Look = readonly [tone: Tone, icon: IconName, words: string];

const STANDINGS: Record<Exclude<Standing['status'], 'waiting' | 'halted'> | NonNullable<Standing['reason']>, Look> = {
  draft: ['warn', 'pen', 'To sign'],
  ready: ['plain', 'ring', 'Ready'],
  running: ['busy', 'play', 'Running'],
  paused: ['plain', 'pause', 'Paused'],
  done: ['good', 'seal', 'Done'],
  cancelled: ['plain', 'dash', 'Cancelled'],
  confirmation: ['warn', 'person', 'To confirm'],
  approval: ['warn', 'person', 'To approve'],
  unknown_effect: ['warn', 'question', 'To settle'],
  blocked: ['warn', 'person', 'Blocked'],
  disputed: ['warn', 'person', 'Disputed'],
  until: ['plain', 'clock', 'Waiting'],
  budget: ['bad', 'stop', 'Out of budget'],
  stalled: ['bad', 'stop', 'Stalled'],
  stopped: ['bad', 'stop', 'Stopped'],
  interrupted: ['bad', 'stop', 'Interrupted'],
  scope: ['bad', 'stop', 'Out of scope'],
  agent_failed: ['bad', 'stop', 'Agent failed'],
};

const VERDICTS: Record<Verdict, Look> = {
  met: ['good', 'check', 'Met'],
  not_met: ['bad', 'cross', 'Not met'],
  unverified: ['plain', 'question', 'Unverified'],
};

const HEALTH: Record<NonNullable<GoalCard['health']>['level'], Look> = {
  on_track: ['plain', 'check', 'On track'],
  at_risk: ['warn', 'warning', 'At risk'],
  stalled: ['bad', 'dash', 'Stalled'],
};

export function standingLook({ status, reason }: Pick<Standing, 'status' | 'reason'>): Look {
  return STANDINGS[reason ?? (status as keyof typeof STANDINGS)];
}

export function verdictLook({ verdict, masked }: { verdict: Verdict; masked?: string[] | null }): Look {
  return masked ? ['warn', 'warning', 'Masked'] : VERDICTS[verdict];
}

export function healthLook({ level }: NonNullable<GoalCard['health']>): Look {
  return HEALTH[level];
}

export function Badge({ look: [tone, icon, words], kind = 'badge' }: { look: Look; kind?: 'badge' | 'tag' }): VNode {
  return (
    <span class={`${kind} ${tone}`}>
      <Icon name={icon} /> {words}
    </span>
  );
}

export function Mark({ look: [tone, icon] }: { look: Look }): VNode {
  return (
    <span class={`mark ${tone}`}>
      <Icon name={icon} />
    </span>
  );
}

/** The figures stand beside it. */
export function Gauge({ share }: { share: number }): VNode {
  return (
    <span class="gauge" aria-hidden="true">
      <span class={share >= 1 ? 'full' : ''} style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
