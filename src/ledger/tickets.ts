import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from './digest.ts';
import { readJsonFile, writeJsonFile } from './small-files.ts';

/** A host may wait this long for its user to allow the call. */
const VALID_MS = 3600_000;

export interface AnnouncedCall {
  tool: string;
  input: unknown;
  callId?: string;
}

/** Most hosts do not tell an MCP server which conversation is calling. The hook before the call knows, and leaves this. */
interface Ticket<Visit> {
  tool: string;
  /** The input may hold a secret that the tool has yet to refuse, so only its digest is kept. */
  inputDigest: string;
  callId?: string;
  visit: Visit;
}

export function leaveTicket<Visit>(home: string, { tool, input, callId }: AnnouncedCall, visit: Visit): void {
  const ticket: Ticket<Visit> = { tool, inputDigest: digestOfInput(input), callId, visit };
  writeJsonFile(join(home, 'tickets'), `${Date.now()}-${process.pid}-${process.hrtime()[1]}`, ticket);
}

/** Takes every ticket that could be for this call, oldest first. */
export function takeTickets<Visit>(home: string, call: AnnouncedCall, isFromHere: (visit: Visit) => boolean): Visit[] {
  const folder = join(home, 'tickets');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  const inputDigest = digestOfInput(call.input);
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const isValid = Date.now() - Number.parseInt(name, 10) < VALID_MS;
    const ticket = isValid ? ticketAt<Visit>(path) : undefined;
    const fits =
      ticket?.tool === call.tool &&
      (call.callId ? ticket.callId === call.callId : ticket.inputDigest === inputDigest) &&
      isFromHere(ticket.visit);
    if (fits || !isValid) rmSync(path, { force: true });
    return fits ? [ticket.visit] : [];
  });
}

function ticketAt<Visit>(path: string): Ticket<Visit> | undefined {
  try {
    return readJsonFile(path);
  } catch {
    return undefined; // Another conversation's server has just taken it.
  }
}

/** A host may order the keys one way for its hook, and another for the call. */
function digestOfInput(input: unknown): string {
  const inOrder = (_: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digestOf(JSON.stringify(input ?? null, inOrder));
}
