import { randomUUID } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { findProcess } from './process-table.ts';

/** Silence for this long means that a runner is dead or frozen. */
export const SILENCE_LIMIT_MS = 30_000;

/** The start of the mark on every process that this one starts. */
export const OWN_MARK: string = randomUUID();

interface Identity {
  machine: string;
  pid: number;
  startedAt: string;
}

function machineName(): string {
  return process.platform === 'linux' ? `${hostname()} ${readlinkSync('/proc/self/ns/pid')}` : hostname();
}

export function ownIdentity(): Identity {
  return { machine: machineName(), pid: process.pid, startedAt: findProcess(process.pid)?.startedAt ?? '' };
}

/** A process on another machine, or in another container, cannot be seen and so is not known to be gone. */
export function isKnownGone({ machine, pid, startedAt }: Identity): boolean {
  if (machine !== machineName()) return false;
  const now = findProcess(pid)?.startedAt;
  return now === undefined || (now !== '' && startedAt !== '' && now !== startedAt);
}
