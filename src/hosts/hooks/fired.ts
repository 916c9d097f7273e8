import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_EVENTS, type HookHost } from './events.ts';

function markOf(home: string, host: HookHost, event: string): string {
  return join(home, 'hooks', `${host}.${event}`);
}

/** Hosts skip a hook in silence, so each call leaves the time of a file behind. */
export function noteFired(home: string, host: HookHost, event: string): void {
  try {
    mkdirSync(join(home, 'hooks'), { recursive: true, mode: 0o700 });
    writeFileSync(markOf(home, host, event), '');
  } catch {
    // On a full or read-only disk the hook must still answer. `doctor` names that trouble by itself.
  }
}

/** When each of a host's hooks last fired, in epoch milliseconds. Null if it never has. */
export function lastFired(home: string, host: HookHost): { event: string; at: number | null }[] {
  return HOOK_EVENTS[host].map(({ event }) => ({
    event,
    at: statSync(markOf(home, host, event), { throwIfNoEntry: false })?.mtimeMs ?? null,
  }));
}
