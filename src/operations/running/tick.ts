import { setTimeout as sleep } from 'node:timers/promises';
import { asRefusal, Refusal } from '../../goal/refusal.ts';
import { isDue } from '../../goal/state/standing.ts';
import { leaseOn } from '../../ledger/leases.ts';
import { redactRefusal } from '../../ledger/redaction.ts';
import { isAlive } from '../../loop/liveness.ts';
import { notify } from '../../loop/notify.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { type RunRequest, run } from './run.ts';

const WATCH_POLL_MS = 250;

export interface Tick {
  ran: GoalStatus[];
  /** Goals that were due and could not start. One does not hold up the others. */
  refused: { slug: string; problem: string; next: string }[];
}

/** Runs every series that is ready or due, and every goal whose wait for the clock is over. */
export async function tick(project: Project, request: Omit<RunRequest, 'slug'>): Promise<Tick> {
  const outcome: Tick = { ran: [], refused: [] };
  for (const slug of project.slugs) {
    try {
      const { signature, standing, terms, leased } = project.stateOf(slug);
      if (!signature || !(terms.schedule || standing.until !== null || leased) || request.interrupts().aborted)
        continue;
      const goal = await openGoal(project, slug);
      if (isDue(goal.state.standing, Date.now()))
        outcome.ran.push(await run(project, { ...request, slug, wait: false }));
      // Nobody else is there to say that a runner has died.
      else if (leased) await notify(goal);
    } catch (error) {
      const { message: problem, next } = redactRefusal(asRefusal(error), project.caller.env);
      outcome.refused.push({ slug, problem, next });
    }
  }
  return outcome;
}

/** Runs a goal whenever it is ready or due, until it ends, halts or is paused. An interrupt between runs changes nothing. */
export async function watchGoal(project: Project, request: RunRequest): Promise<GoalStatus> {
  const slug = project.pick(request.slug);
  const interrupt = request.interrupts();
  for (;;) {
    const ending = await run(project, { ...request, slug, wait: false });
    if (ending.status !== 'waiting') return ending;
    request.watch({ type: 'sleeping', state: project.stateOf(slug) });
    while (!interrupt.aborted && isIdle(project, slug)) await sleep(WATCH_POLL_MS);
    if (interrupt.aborted) return status(project, slug);
  }
}

/** A person who resumes the goal elsewhere runs it there, and the watch waits for as long as that lives. */
function isIdle(project: Project, slug: string): boolean {
  const { state, database, entry } = project.enrol(slug);
  if (state.leased) return isAlive(leaseOn(database, entry));
  return state.standing.status === 'waiting' && !isDue(state.standing, Date.now());
}

/** The crontab line that ticks this project every five minutes, with the PATH that finds its tools now. */
export function cronLine({ root, caller: { env } }: Project, program: readonly string[]): string {
  if (process.platform === 'win32') {
    const next = `Have Task Scheduler run \`goalseal tick\` in ${root}, or keep \`goalseal run --watch\` up.`;
    throw new Refusal('unavailable', 'Windows has no cron.', next);
  }
  // To cron, a percent sign is a line break.
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`.replaceAll('%', "'\\%'");
  const variables = ['PATH', 'GOALSEAL_HOME', 'XDG_STATE_HOME'].flatMap((name) => {
    const value = env[name];
    return value ? `${name}=${quoted(value)}` : [];
  });
  return ['*/5 * * * * cd', quoted(root), '&&', ...variables, ...program.map(quoted), 'tick'].join(' ');
}
