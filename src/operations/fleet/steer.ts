import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Recorded } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { Database } from '../../ledger/database.ts';
import type { GoalEntry } from '../../ledger/registry.ts';
import { OwnGit } from '../../workspace/own-git.ts';
import { actorOf, requirePerson } from '../actor.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import type { ApprovalPreview } from '../steering/answer.ts';
import { personsWords } from '../words.ts';
import { atDesk, serverOf } from './engine.ts';
import { keyOf } from './key.ts';
import { branchOf, idOf, ledgerRefOf, type Reply, readOrder } from './order.ts';
import type { Desk, Report, Sighting } from './protocol.ts';
import { findRefMismatch } from './ref-mismatch.ts';
import { isUnsignedLedgerError, RemoteLedger } from './remote-ledger.ts';
import { signWith } from './signatures.ts';

export const MOST_LISTED = 1000;

/** `status` is the goal's, or `queued` for one that waits for a worker, or `failed` for one that the fleet gave up. */
export interface FleetGoal
  extends Partial<Omit<Report, 'status' | 'signers'>>,
    Pick<Sighting, 'id' | 'worker' | 'problem'> {
  slug: string;
  status: string;
  repository: string;
  branch: string;
  ledger: string;
}

interface Target {
  id: string;
  address?: string;
}

interface LedgerTarget extends Target {
  /** A ledger commit that the user accepts, with its ancestors, in place of Temporal's record. */
  trustLedger?: string;
}

function viewOf({ id, order: signed, phase, worker, report, problem }: Sighting): FleetGoal {
  const order = readOrder(signed);
  const isFinal = report?.status === 'done' || report?.status === 'cancelled';
  const other = { queued: 'queued', working: 'running', closed: isFinal ? null : 'failed', idle: null }[phase];
  const { signers: _, ...reportFields } = report ?? {};
  return {
    id,
    slug: order.slug,
    ...reportFields,
    ...(other ? { status: other, reason: null, detail: '' } : { status: report?.status ?? 'queued' }),
    worker,
    problem,
    repository: order.repository,
    branch: branchOf(order),
    ledger: ledgerRefOf(order),
  };
}

async function find(desk: Desk, id: string): Promise<Sighting> {
  return requireSighting(await desk.look(id), id);
}

function requireSighting(sighting: Sighting | null, id: string): Sighting {
  // The id is a digest of the order, so a server cannot pass another goal off under it.
  if (sighting && idOf(readOrder(sighting.order)) === id) return sighting;
  throw new Refusal(
    'not_found',
    `The fleet has no goal ${oneLine(id, 100)}.`,
    '`goalseal fleet status` lists their ids.',
  );
}

/** The status comes from Temporal alone. `problem` says so if the refs on the remote are not what the workers left. */
export function fleetStatus({ caller: { cwd, env } }: Project, { id, address }: Target): Promise<FleetGoal> {
  return atDesk(serverOf(env, address), async (desk) => {
    const sighting = await find(desk, id);
    const mismatch = await findRefMismatch(new OwnGit(cwd, env), sighting);
    if (!mismatch) return viewOf(sighting);
    // A worker may have taken the goal up, and moved the refs, since the first look.
    const latest = await find(desk, id);
    return viewOf(isDeepStrictEqual(latest, sighting) ? { ...sighting, problem: mismatch } : latest);
  });
}

export function fleetList({ caller }: Project, address?: string): Promise<FleetGoal[]> {
  return atDesk(serverOf(caller.env, address), async (desk) => (await desk.list(MOST_LISTED)).map(viewOf));
}

/** Anyone who can reach the server may stop a goal, or all of them. Returns the ids that were told to. */
export function fleetStop(project: Project, { id, address }: Partial<Target>): Promise<string[]> {
  const { kind, name } = actorOf(project);
  return atDesk(serverOf(project.caller.env, address), async (desk) => {
    const open = id === undefined ? await desk.open() : (await find(desk, id)).phase === 'closed' ? [] : [id];
    for (const one of open) await desk.stop(one, `Stopped by ${kind === 'person' ? name : 'an agent'}.`);
    return open;
  });
}

/** Signs an answer to the goal exactly as it now stands, and sends it. A worker then carries on. */
export async function fleetAnswer(
  project: Project,
  request: Target & { reply: Reply; key?: string; consent: Consent<ApprovalPreview> },
): Promise<FleetGoal> {
  const { id, reply } = request;
  const { env } = project.caller;
  requirePerson(project, `${reply.kind} a goal`);
  return atDesk(serverOf(env, request.address), async (desk) => {
    const key = await keyOf(project, request.key);
    const sighting = await find(desk, id);
    const { report, phase } = sighting;
    if (phase !== 'idle' || !report) {
      const next =
        phase === 'closed' ? 'Its workflow has ended.' : `Wait for it, or run \`goalseal fleet stop ${id}\`.`;
      throw new Refusal('wrong_status', `${id} is ${viewOf(sighting).status}, so it takes no answer.`, next);
    }
    if (reply.kind === 'approve') {
      const question = await withLedger(desk, { id }, env, (ledger, entry) =>
        ledger.question(entry, report.checkpoint),
      );
      if (!question)
        throw new Refusal('wrong_status', `${id} has nothing to approve.`, `See \`goalseal fleet status ${id}\`.`);
      await request.consent(question as ApprovalPreview);
    }
    if ('words' in reply) personsWords(project, reply.words);
    await desk.answer(id, signWith(key, 'goalseal-answer', { id, head: report.head, reply }, env));
    return viewOf({ ...sighting, phase: 'queued' });
  });
}

/** Every event of a goal, once its commits and its chain have been verified. */
export function fleetLedger({ caller: { env } }: Project, target: LedgerTarget): Promise<Recorded[]> {
  return atDesk(serverOf(env, target.address), async (desk) =>
    withLedger(desk, target, env, (_, __, database) =>
      database.all<{ body: string }>('SELECT body FROM events ORDER BY seq').map(({ body }) => JSON.parse(body)),
    ),
  );
}

async function withLedger<Result>(
  desk: Desk,
  target: LedgerTarget,
  env: NodeJS.ProcessEnv,
  read: (ledger: RemoteLedger, entry: GoalEntry, database: Database) => Result | Promise<Result>,
): Promise<Result> {
  const { id, trustLedger } = target;
  const { order, report } = requireSighting(await desk.lookWithHistory(id), id);
  const home = mkdtempSync(join(tmpdir(), 'goalseal-'));
  const database = new Database(home);
  try {
    const ledger = new RemoteLedger(readOrder(order), database, env);
    const entry = await ledger.fetch(trustLedger ? { checkpoint: trustLedger } : report);
    if (entry) return await read(ledger, entry, database);
    throw new Refusal(
      'wrong_status',
      `${id} has not begun, so it has no ledger.`,
      `See \`goalseal fleet status ${id}\`.`,
    );
  } catch (error) {
    if (!isUnsignedLedgerError(error)) throw error;
    // A shift that began since the first look signs with a key that `report` lacks.
    const latest = (await desk.lookWithHistory(id))?.report;
    if (latest?.checkpoint === report?.checkpoint && isDeepStrictEqual(latest?.signers, report?.signers)) throw error;
    return await withLedger(desk, target, env, read);
  } finally {
    database.close();
    rmSync(home, { recursive: true, force: true });
  }
}
