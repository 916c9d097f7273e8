import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import english from 'zod/v4/locales/en.js';
import { type ChosenAgent, callAgent, reportIn } from '../../agents/call.ts';
import { criteriaSchema } from '../../goal/contract/criteria.ts';
import { projectGlob, text } from '../../goal/contract/fields.ts';
import { termsOf } from '../../goal/contract/terms.ts';
import { fill, tagged } from '../../goal/markup.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import { dottedPath, listOf, oneLine } from '../../goal/text.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { writeUnder } from '../../workspace/no-links.ts';
import { inScratchFolder } from '../../workspace/scratch-folder.ts';
import { Snapshots } from '../../workspace/snapshots.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { chooseAgent } from '../running/choose-agent.ts';
import { type Drafted, drafted } from './draft.ts';
import { refuseUnusableName } from './new.ts';
import template from './propose.md';

const proposalSchema = z.object({
  objective: text(20_000),
  constraints: z.array(text(4000)).max(100).optional(),
  criteria: criteriaSchema,
  tests: z
    .array(
      z.object({
        path: projectGlob.refine((path) => !/(^|\/)\.|^goals\//.test(path), 'must not be hidden, or in goals/'),
        content: z.string(),
      }),
    )
    .max(20)
    .default([]),
  questions: z.array(text(1000)).max(20).default([]),
});

export type Proposal = z.output<typeof proposalSchema>;

export interface ProposeRequest {
  intent: string;
  name?: string;
  agent: Partial<AgentChoice>;
  /** The cap on each of at most two calls. */
  usd?: number;
  consent: Consent<Proposal>;
  watch: Watcher;
  interrupts(): AbortSignal;
}

/** Has an agent read the project and propose criteria and failing tests. Nothing is written until a person agrees. */
export async function propose(project: Project, request: ProposeRequest): Promise<Drafted> {
  const { root, home } = project;
  const { intent, name, usd } = request;
  refuseUnusableName(project, name);
  const bounds = { objective: intent, criteria: [], budget: { iterations: 1, time: '15m', usd } };
  const agent = await chooseAgent(project, bounds, request.agent, null);
  const snapshots = new Snapshots(home, `draft-${randomUUID()}`, root, []);
  const { snapshot: before } = await snapshots.takeForSigning();
  const proposal = await answerOf(project, agent, request, termsOf(bounds).budget);
  const changed = await snapshots.store.changes(before, await snapshots.take());
  // The store may hold the only copy of what was overwritten or deleted.
  const backupDirectory = join(home, 'recovered', randomUUID());
  const overwritten = changed.flatMap(({ path, before: entry }) => (entry ? { path, object: entry.object } : []));
  if (overwritten.length > 0) mkdirSync(backupDirectory, { recursive: true, mode: 0o700 });
  for (const { path, object } of overwritten) writeUnder(backupDirectory, path, await snapshots.store.read(object));
  rmSync(snapshots.store.folder, { recursive: true });
  if (changed.length > 0) {
    const paths = listOf(changed.map(({ path }) => path));
    throw new Refusal(
      'unavailable',
      `The agent was only to read, and these changed meanwhile: ${paths}.`,
      `Look them over, and try again.${overwritten.length > 0 ? ` Their earlier versions are in ${backupDirectory}.` : ''}`,
    );
  }
  if (proposal instanceof Refusal) throw proposal;

  await request.consent(proposal);
  const { tests, questions, ...contract } = proposal;
  const createdPaths = findExistingPaths(root, proposal);
  if (createdPaths.length > 0) {
    const message = `${listOf(createdPaths)} was created while the question was open, so nothing was written.`;
    throw new Refusal('bad_input', message, 'Move it away, or draft again.');
  }
  const written = drafted(project, contract, { name, objective: intent });
  for (const { path, content } of tests) writeUnder(root, path, content);
  return { ...written, questions: [...questions, ...written.questions] };
}

function findExistingPaths(root: string, { tests }: Proposal): string[] {
  return tests.map(({ path }) => path).filter((path) => existsSync(join(root, path)));
}

async function answerOf(
  { root, caller }: Project,
  agent: ChosenAgent,
  { intent, watch, interrupts }: ProposeRequest,
  allowance: ReturnType<typeof termsOf>['budget'],
): Promise<Proposal | Refusal> {
  let problems: string[] = [];
  for (let tries = 0; tries < 2; tries++) {
    const errors = problems[0] ? tagged('errors', problems.join('\n')) : '';
    const { ending, json } = await inScratchFolder((scratch) =>
      callAgent(agent, {
        briefing: fill(template, { intent: tagged('intent', intent), report: reportIn(scratch), errors }),
        scratch,
        allowance,
        env: caller.env,
        phase: 'draft',
        signal: AbortSignal.any([interrupts(), AbortSignal.timeout(allowance.ms)]),
        onActivity: (line) => watch({ type: 'activity', text: oneLine(line, 200) }),
        onSpend: () => {},
      }),
    );
    const { data, error } = proposalSchema.safeParse(json, { error: english().localeError });
    const taken = data ? findExistingPaths(root, data) : [];
    if (data && taken.length === 0) return data;
    problems =
      error?.issues.map(({ path, message }) => `${dottedPath(path)}: ${message}`) ??
      taken.map((path) => `${path} exists already`);
    if (ending.kind === 'finished') continue;
    problems = ['message' in ending ? ending.message : 'it was cut short'];
    break;
  }
  return new Refusal(
    'unavailable',
    `The agent gave no sound proposal: ${listOf(problems)}.`,
    'Try again, or leave the agent out and answer the questions.',
  );
}
