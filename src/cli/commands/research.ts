import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { parseDuration, toMicroUsd } from '../../goal/units.ts';
import { acceptResearch, allowWeb, declineResearch, verifyResearch } from '../../operations/research/answers.ts';
import type { DeskRequest } from '../../operations/research/desk.ts';
import { dossier } from '../../operations/research/dossier.ts';
import { listResearch, readResearch } from '../../operations/research/knowledge.ts';
import { type Researched, research, synthesize } from '../../operations/research/research.ts';
import { DEFAULT_REACH, type SeedType } from '../../research/dossier/dossier.ts';
import type { Depth, ResearchRecord } from '../../research/records/record.ts';
import type { Format } from '../../research/records/report.ts';
import { project } from '../caller.ts';
import { mode } from '../mode.ts';
import { given } from '../syntax/options.ts';
import { canAsk, consentTo, offer } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { paint, print, result, say } from '../terminal/output.ts';
import { answerView, dossierView, recheckView, recordsView, recordView, webQuestion } from '../views/research.ts';

interface Flags {
  capUsd?: number;
  capTokens?: number;
  capTime?: string;
  goal?: string;
  agent?: string | false;
  agentCmd?: string;
  model?: string;
  network?: boolean;
  screen?: boolean;
  web?: boolean;
  allow?: string[];
  trust?: string[];
  format?: Format;
}

function requestOf(flags: Flags): DeskRequest {
  const { capUsd, capTokens, capTime, goal, agent, agentCmd, model, network, screen, web, allow, trust } = flags;
  const ms = capTime === undefined ? undefined : parseDuration(capTime);
  if (ms === null) throw new Refusal('bad_input', '--cap-time is not a length of time.', 'Give one such as 90s or 5m.');
  return {
    agent: agent === false ? null : given({ name: agent, command: agentCmd, model, network }),
    cap: given({ ms, tokens: capTokens, microUsd: capUsd === undefined ? undefined : toMicroUsd(capUsd) }),
    goal,
    allow,
    trusted: trust,
    screens: screen,
    allowsWeb: async (access) => web ?? (mode.yes || offer(webQuestion(access))),
    interrupts,
  };
}

/** Prints the record before it asks, so that the person accepts what they have seen. */
async function deliver(
  { format = 'report' }: Flags,
  work: (accepts: (record: ResearchRecord) => Promise<boolean>) => Promise<Researched>,
): Promise<void> {
  let isShown = false;
  const ending = await work(async (record) => {
    isShown = !mode.yes && canAsk();
    if (isShown) (mode.json ? say : print)(`${recordView(record, format)}\n`);
    return mode.yes || offer('Save this record?');
  });
  if (mode.json || !isShown) result(ending, (record) => recordView(record, format));
  say(`\n${answerView(ending, isShown)}`);
}

export function researchCommand(question: string, flags: Flags & { depth: Depth; doc?: string[] }): Promise<void> {
  const { depth, doc: documents = [] } = flags;
  const onStep = (text: string): void => say(paint('dim', oneLine(text, 200)));
  return deliver(flags, (accepts) =>
    research(project(), { ...requestOf(flags), question, depth, documents, onStep, accepts }),
  );
}

export function synthesizeCommand(topic: string, flags: Flags & { from?: string[] }): Promise<void> {
  return deliver(flags, (accepts) =>
    synthesize(project(), { ...requestOf(flags), topic, from: flags.from ?? [], accepts }),
  );
}

export async function dossierCommand(
  seed: string,
  flags: Flags & { depth?: number; breadth?: number; type?: SeedType },
): Promise<void> {
  const { depth, breadth, type, agent, agentCmd, model } = flags;
  // A dossier calls a model only if one is named.
  const request = requestOf({ ...flags, agent: (agent ?? agentCmd ?? model) ? agent : false });
  result(
    await dossier(project(), { ...request, ...DEFAULT_REACH, ...given({ depth, breadth }), seed, type }),
    dossierView,
  );
}

export function listCommand(limit?: number): void {
  result(listResearch(project(), limit), recordsView);
}

export function showCommand(id: string, { format = 'report' }: Flags): void {
  result(readResearch(project(), id), (record) => recordView(record, format));
}

export function verifyCommand(id: string): void {
  const recheck = verifyResearch(project(), id);
  result(recheck, recheckView);
  process.exitCode = recheck.missing.length > 0 ? 1 : 0;
}

export async function acceptCommand(id?: string): Promise<void> {
  const consent = consentTo('Save this record?', (record: ResearchRecord) => recordView(record, 'report'));
  result(await acceptResearch(project(), id, consent), ({ files }) => `Saved in ${files.join(' and ')}.`);
}

export function declineCommand(named?: string): void {
  result(declineResearch(project(), named), ({ id }) => `Declined ${id}. None of its text is kept.`);
}

export function allowCommand({ allow = [] }: Flags): void {
  result(
    allowWeb(project(), { allow }),
    () => 'The next research or dossier that an agent asks for here, within the hour, may use the web.',
  );
}
