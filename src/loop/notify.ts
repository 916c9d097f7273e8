import { messageOf } from '../goal/refusal.ts';
import type { GoalState } from '../goal/state/state.ts';
import { oneLine } from '../goal/text.ts';
import { needsPerson } from '../goal/views/health.ts';
import { viewOf } from '../goal/views/view.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import { postJson } from '../sources/web/post.ts';
import { asSigned, runCommand } from './actions/as-signed.ts';
import { objectionTo } from './actions/signed-scripts.ts';
import type { Goal } from './goal.ts';
import { briefOf } from './history/brief.ts';
import { writeTrail } from './history/trail.ts';
import type { Keeper } from './keeper.ts';
import { runtime } from './runner.ts';

const TIMEOUT_MS = 30_000;

type Occasion = 'needs_person' | 'done' | 'brief';

function occasionOf({ standing: { status, reason }, usage, occurrence }: GoalState): Occasion | null {
  if (status === 'done') return 'done';
  // Whoever stopped it knows.
  if (needsPerson({ status, reason })) return reason === 'stopped' ? null : 'needs_person';
  if (reason !== 'until') return null;
  return occurrence.number > 0 && !occurrence.isOpen && usage.iterations >= occurrence.firstIteration ? 'brief' : null;
}

/** Tells the goal's `notify` of its status, at most once. Returns what went wrong, if anything did. */
export async function notify(goal: Goal, keeper?: Keeper): Promise<string | null> {
  const { state, chain, contract, root } = goal;
  const event = occasionOf(state);
  if (!contract.notify || !event || state.notified || state.leased || goal.killSwitch !== 'clear') return null;
  const { slug, title, status, reason, detail, next, criteria, cost } = viewOf(state);
  // Chat webhooks show `text`.
  const text = [`${slug}: ${detail || status}`, next].filter(Boolean).join(' ');
  const met = criteria.map(({ id, verdict }) => ({ id, verdict }));
  const body = JSON.stringify({
    event,
    text,
    slug,
    title,
    project: root,
    status,
    reason,
    detail,
    next,
    criteria: met,
    brief: briefOf(goal).markdown,
    cost,
  });
  chain.execute({ type: 'begin_notice' }, runtime());
  await keeper?.keep(goal);
  const problem = await deliver(goal, body).catch((error) => oneLine(redactSecrets(messageOf(error), goal.env), 300));
  chain.execute({ type: 'finish_notice', problem }, runtime());
  // A receipt names the chain's head, which has just moved.
  writeTrail(goal);
  return problem;
}

async function deliver(goal: Goal, body: string): Promise<string | null> {
  const { run, url = '' } = goal.contract.notify ?? {};
  if (run === undefined) return postJson(url, body).then(() => null);
  const command = { run, isOutward: true };
  const objection = await objectionTo(goal, command);
  if (objection) return objection;
  const request = { input: `${body}\n`, timeoutMs: TIMEOUT_MS, onOutput: (): void => {} };
  const exit = await asSigned(goal, [command], await goal.snapshots.take(), () =>
    runCommand(goal, command, 'notify', request),
  );
  if (exit.kind !== 'exited') return 'the command did not run to its end';
  return exit.code === 0 ? null : `the command exited with code ${exit.code}`;
}
