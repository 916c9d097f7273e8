import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { GoalStatus } from '../inspecting/status.ts';
import { type Caller, Project } from '../project.ts';
import { run } from './run.ts';
import { sign } from './sign.ts';
import { type StartRequest, start } from './start.ts';

export type Example = 'hello-loop' | 'release-readiness';

export interface DemoPlace {
  root: string;
  home: string;
  scripted: boolean;
  example: Example;
}

export type DemoRequest = Omit<StartRequest, 'outline'> & { example: Example; introduce(place: DemoPlace): void };

/** The real loop on a scratch project with a ledger of its own, so it needs no answer and touches nothing else. */
export async function demo({ env }: Caller, request: DemoRequest): Promise<GoalStatus & DemoPlace> {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'goalseal-demo-')));
  const { example } = request;
  const manifest = createRequire(import.meta.url).resolve(`#examples/${example}/project/package.json`);
  cpSync(dirname(dirname(manifest)), scratch, { recursive: true });
  const scripted = example === 'hello-loop' && !request.agent.name;
  const place = { root: join(scratch, 'project'), home: join(scratch, 'home'), scripted, example };
  request.introduce(place);

  // NODE_TEST_CONTEXT would make the demo's test runner report to a parent runner.
  const own = {
    GOALSEAL_HOME: place.home,
    PATH: env.PATH + delimiter + dirname(process.execPath),
    NODE_TEST_CONTEXT: undefined,
  };
  const project = new Project({ cwd: place.root, env: { ...env, ...own }, channel: 'demo' });
  if (example === 'release-readiness') {
    await sign(project, request);
    return { ...(await run(project, request)), ...place };
  }
  const result = await start(project, {
    ...request,
    agent: place.scripted ? { command: 'node ../stand-in.mjs' } : request.agent,
    outline: {
      name: 'hello-loop',
      objective: 'A ride costs 3 a km. Past ten km, each further km costs 2.',
      checks: ['node --test'],
      budget: { iterations: 5, time: '10m' },
    },
  });
  return { ...result, ...place };
}
