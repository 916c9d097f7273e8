import { oneLine } from '../goal/text.ts';
import type { Activity } from '../ledger/leases.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import type { Happening } from './happenings.ts';

const LINES_KEPT = 12;

/** What a runner has been doing lately. It travels with the heartbeat, so that other processes can watch. */
export function withHappening(lately: Activity[], happening: Happening, env: NodeJS.ProcessEnv): Activity[] {
  const text = describe(happening);
  return text
    ? [...lately, { at: Date.now(), text: oneLine(redactSecrets(text, env), 200) }].slice(-LINES_KEPT)
    : lately;
}

function describe(happening: Happening): string {
  if (happening.type === 'activity') return happening.text;
  if (happening.type === 'turn_started')
    return `Iteration ${happening.state.usage.iterations + 1}: ${happening.state.effects[0]?.phase ?? 'act'} began`;
  return happening.type === 'check_started' ? `Checking ${happening.criterion}` : '';
}
