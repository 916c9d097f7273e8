import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { killed } from '../../goal/machine/conclude.ts';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { type Caps, describeUsage, type Usage } from '../../goal/state/budget.ts';
import { isDue, isFinal } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import { Goal } from '../../loop/goal.ts';
import type { Happening } from '../../loop/happenings.ts';
import { POLL_MS } from '../../loop/runner.ts';
import { SharedBudget } from '../../loop/shared-budget.ts';
import { readKillSwitch } from '../../workspace/project.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import type { Project } from '../project.ts';
import { type RunRequest, rateLimitReset, run } from '../running/run.ts';
import { awaited } from './after.ts';
import { startOf } from './worktree.ts';

export interface BatchRequest extends Pick<RunRequest, 'agent' | 'wait' | 'interrupts'> {
  jobs: number;
  caps: Caps;
  watch(news: BatchNews): void;
}

export type BatchNews =
  | { type: 'began'; queue: string[]; cost(): string }
  | { type: 'happened'; slug: string; happening: Happening }
  | { type: 'ended'; goal: BatchGoal };

export interface BatchGoal extends GoalStatus {
  /** It was due when the batch began. */
  queued: boolean;
  /** What kept the batch from running it, where its status does not say. */
  obstacle: string | null;
  /** The obstacle is a goal under its `after`. */
  isHeldUp: boolean;
}

export interface Batch {
  /** Every goal that was open when the batch began. */
  goals: BatchGoal[];
  /** Why it ended before its queue did. */
  cutShort: string | null;
  /** That was the kill switch or a signal. */
  stopped: boolean;
  usage: Usage;
  cost: string;
}

/** Runs the goals that are signed and due, each in a worktree and `jobs` at a time. It never adds to that queue. */
export async function runAll(project: Project, request: BatchRequest): Promise<Batch> {
  const open = project.slugs
    .map((slug) => project.stateOf(slug))
    .filter(({ standing }) => !isFinal(standing))
    .sort((a, b) => a.createdAt - b.createdAt);
  const due = open.flatMap(({ slug, standing, signature }) => (signature && isDue(standing, Date.now()) ? slug : []));
  const queue = due.filter((slug) => !staysInPlace(project, slug));
  const batch = new Jobs(project, request, queue);
  const stop = queue.length > 0 ? await batch.work() : null;
  const goals = await Promise.all(open.map(({ slug }) => batch.report(slug)));
  const isUnfinished = goals.some(({ queued, status }) => queued && status === 'ready');
  const cutShort = stop ?? (isUnfinished ? batch.budget.exhaustion : null);
  return { goals, cutShort, stopped: stop !== null, usage: batch.budget.usage, cost: batch.cost() };
}

/** Why a batch leaves a goal alone. These follow the project for weeks, and a worktree would hold them to today's files. */
function staysInPlace(project: Project, slug: string): string | null {
  const { terms, standing } = project.stateOf(slug);
  const kind = terms.horizon ? 'horizon' : terms.schedule ? 'recurring goal' : null;
  if (!kind || !isDue(standing, Date.now()) || project.chainOf(slug)?.entry.branch) return null;
  return `A batch does not move a ${kind} to a worktree. \`goalseal run ${slug}\` runs it here.`;
}

class Jobs {
  readonly budget: SharedBudget;
  readonly #pending: Set<string>;
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #failures = new Map<string, string>();

  constructor(
    private readonly project: Project,
    private readonly request: BatchRequest,
    private readonly queue: string[],
  ) {
    this.budget = new SharedBudget(request.caps);
    this.#pending = new Set(queue);
  }

  /** Returns what stopped it, if anything did. */
  async work(): Promise<string | null> {
    const { project, request, budget } = this;
    const worktree = await startOf(
      project,
      this.queue.map((slug) => new Goal(project.enrol(slug), project.caller.env)),
    );
    const interrupt = request.interrupts();
    setMaxListeners(0, interrupt);
    request.watch({ type: 'began', queue: this.queue, cost: () => this.cost() });
    let cause: string | null = null;
    for (;;) {
      // Clearing the kill switch resumes nothing, so a cause is kept.
      cause ??= interrupt.aborted ? String(interrupt.reason) : (killed(readKillSwitch(project.root))?.detail ?? null);
      const mayStart = !cause && !budget.exhaustion;
      for (const slug of mayStart ? this.#pending : []) {
        if (this.#running.size >= request.jobs) break;
        if (this.#running.has(slug) || !this.#isStartable(slug)) continue;
        this.#pending.delete(slug);
        this.#running.set(
          slug,
          this.#runOne(slug, worktree).finally(() => this.#running.delete(slug)),
        );
      }
      budget.sharers = this.#running.size;
      const isSleeping = mayStart && [...this.#pending].some((slug) => this.#wakesInTime(slug));
      if (this.#running.size === 0 && !isSleeping) break;
      await Promise.race([...this.#running.values(), ...(isSleeping ? [sleep(POLL_MS)] : [])]);
    }
    return cause;
  }

  cost(): string {
    const { caps, usage } = this.budget;
    const budget = { iterations: null, ms: null, tokens: null, microUsd: null, ...caps };
    return describeUsage(budget, usage);
  }

  async report(slug: string): Promise<BatchGoal> {
    const before = this.#pending.has(slug) ? this.#awaited(slug) : [];
    const order = before.length > 0 ? `It comes after ${listOf(before)}.` : null;
    const obstacle = this.#failures.get(slug) ?? order ?? staysInPlace(this.project, slug);
    return {
      ...(await status(this.project, slug)),
      queued: this.queue.includes(slug),
      obstacle,
      isHeldUp: before.length > 0,
    };
  }

  /** One goal's failure is no reason to give up the others. */
  async #runOne(slug: string, worktree: RunRequest['worktree']): Promise<void> {
    const { project, request, budget: keeper } = this;
    const watch = (happening: Happening): void => request.watch({ type: 'happened', slug, happening });
    try {
      await run(project, { ...request, slug, worktree, keeper, watch, wait: false });
      if (this.#wakesInTime(slug)) this.#pending.add(slug);
    } catch (error) {
      this.#failures.set(slug, error instanceof Refusal ? `${error.message} ${error.next}` : messageOf(error));
      keeper.forfeit(slug);
    }
    request.watch({ type: 'ended', goal: await this.report(slug) });
  }

  #isStartable(slug: string): boolean {
    return isDue(this.project.stateOf(slug).standing, Date.now()) && this.#awaited(slug).length === 0;
  }

  #awaited(slug: string): string[] {
    const { project } = this;
    return awaited(project, new Goal(project.enrol(slug), project.caller.env));
  }

  #wakesInTime(slug: string): boolean {
    const reset = this.request.wait ? rateLimitReset(this.project.stateOf(slug)) : null;
    return reset !== null && reset < Date.now() + this.budget.msLeft;
  }
}
