import { formatDuration, formatUsd, toMicroUsd } from '../../goal/units.ts';
import type { RunView } from '../../operations/research/status.ts';
import { paint } from '../terminal/output.ts';

export function runsView(runs: readonly RunView[]): string {
  const rows = runs.map(({ id, kind, goal, state, usage }) => {
    const spent = `${formatDuration(usage.seconds * 1000)}${usage.usd ? `, at least ${formatUsd(toMicroUsd(usage.usd))}` : ''}`;
    const next = state === 'stale' ? '. Its process died; `goalseal stop` clears it.' : '';
    return `${kind} ${id}${goal ? ` for ${goal}` : ''}: ${paint(state === 'active' ? 'cyan' : 'red', state)} (${spent})${next}`;
  });
  return rows.join('\n');
}
