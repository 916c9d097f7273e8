import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { OWN_MARK } from './identity.ts';

const BEAT_MS = 2000;

const leaders = new Set<number>();
const openTurns = new Set<object>();
let pipe: Socket | undefined;

function report(): void {
  pipe?.write(`${JSON.stringify({ leaders: [...leaders], openTurns: [...openTurns] })}\n`);
}

/** Starts the process that ends our children if we are killed outright or freeze. Call it before the first child. */
export function startWatchdog(): void {
  if (pipe) return;
  const script = createRequire(import.meta.url).resolve('#watchdog');
  const watchdog = spawn(process.execPath, [script, OWN_MARK], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: process.env.PATH },
  });
  watchdog.unref();
  pipe = (watchdog.stdin as Socket).unref();
  // If the watchdog itself is killed, the next child gets a new one.
  pipe.on('error', () => {
    pipe = undefined;
  });
  setInterval(report, BEAT_MS).unref();
}

/** Returns the function to call once the child's tree has ended. */
export function watch(leader: number): () => void {
  leaders.add(leader);
  report();
  return () => {
    leaders.delete(leader);
    report();
  };
}

/** Hands the watchdog `turn`, to close if this process dies. Returns the function to call once the turn is recorded. */
export function watchTurn(turn: object): () => void {
  startWatchdog();
  openTurns.add(turn);
  report();
  return () => {
    openTurns.delete(turn);
    report();
  };
}
