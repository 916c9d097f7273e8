import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { halted, isFinal, standing } from '../../goal/state/standing.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import { oneLine } from '../../goal/text.ts';
import { Chain } from '../../ledger/chain.ts';
import { Database } from '../../ledger/database.ts';
import { homeFolder, worktreesFolder } from '../../ledger/home.ts';
import { leaseOn } from '../../ledger/leases.ts';
import { redactRefusal, redactSecrets, redactStrings } from '../../ledger/redaction.ts';
import { recordSecrets } from '../../ledger/secret-digests.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Happening, Watcher } from '../../loop/happenings.ts';
import type { Admission, Keeper } from '../../loop/keeper.ts';
import type { Checkout } from '../../loop/proof/commit-policy.ts';
import { runtime } from '../../loop/runner.ts';
import { takeFreeFolder } from '../../process/folder-lock.ts';
import { openGoal } from '../open-goal.ts';
import { Project } from '../project.ts';
import { run } from '../running/run.ts';
import { sign } from '../running/sign.ts';
import { type Given, giveAnswer, questionOf, trustedAnswers } from './answers.ts';
import type { ExportScreen } from './export-screen.ts';
import { idOf, type Order, readOrder } from './order.ts';
import type { Line, Pulse, Report, Shift } from './protocol.ts';
import { isUnsignedLedgerError, RemoteLedger } from './remote-ledger.ts';
import { reportOf, unbegun, updateReport } from './report.ts';
import { signerOf } from './signatures.ts';
import { WithheldFiles } from './withheld-files.ts';
import { Workplace } from './workplace.ts';

export interface Worker {
  env: NodeJS.ProcessEnv;
  /** An allowed-signers file. */
  trusted: string;
  agent: Partial<AgentChoice>;
  watch(id: string, happening: Happening): void;
}

/** Takes a goal from wherever its ledger stands to its next ending. Only its withheld files stay on this machine. */
export async function workShift(worker: Worker, shift: Shift, line: Line): Promise<Report> {
  let signer: string;
  try {
    signer = signerOf(shift.order, 'goalseal-order', worker.trusted, worker.env);
  } catch (error) {
    // A worker that lacks the key must not end a goal that others have begun.
    if (shift.last?.report.checkpoint) throw error;
    return turnedDown(error, shift);
  }
  const slot = takeFreeFolder(join(worktreesFolder(worker.env), 'fleet'));
  const folder = join(slot.folder, 'shift');
  await rm(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const database = new Database(join(folder, 'home'));
  const atWork = new ShiftAtWork(worker, shift, line, readOrder(shift.order), signer, folder, database);
  line.pulseWith(() => atWork.pulse());
  try {
    return await atWork.work();
  } catch (error) {
    // Another worker would find the same.
    if (isUnsignedLedgerError(error)) return turnedDown(error, shift);
    throw new Error(atWork.redact(describeError(error)));
  } finally {
    const last = atWork.pulse();
    line.pulseWith(() => last);
    database.close();
    await rm(folder, { recursive: true, force: true }).finally(slot.release);
  }
}

export function describeError(error: unknown): string {
  return error instanceof Refusal ? `${error.message} ${error.next}` : messageOf(error);
}

/** The last report's checkpoint and signers stay, since the goal may be submitted again. */
function turnedDown(error: unknown, { last }: Shift): Report {
  if (!(error instanceof Refusal) || error.code === 'unavailable') throw error;
  const detail = oneLine(describeError(error), 600);
  return updateReport(last?.report, { status: 'draft', reason: null, detail, until: null });
}

function createLeaseLostError(): Refusal {
  return new Refusal('lease_lost', 'The goal has been given to another worker.', '');
}

class ShiftAtWork implements Keeper {
  readonly isRemote = true;
  describeClone: Keeper['describeClone'];
  readonly #ledger: RemoteLedger;
  readonly #withheld: WithheldFiles;
  readonly #place: Workplace;
  readonly #env: NodeJS.ProcessEnv;
  readonly #watch: Watcher;
  #screen: ExportScreen | undefined;
  #kept: { chain: Chain; seq: number; report: Report } | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly shift: Shift,
    private readonly line: Line,
    private readonly order: Order,
    private readonly signer: string,
    folder: string,
    private readonly database: Database,
  ) {
    // With the server's credentials, an agent could stop other goals.
    const inherited = Object.entries(worker.env).filter(([name]) => !name.startsWith('TEMPORAL_'));
    this.#env = { ...Object.fromEntries(inherited), GOALSEAL_HOME: database.home };
    recordSecrets(database.home, Object.entries(worker.env));
    this.#withheld = new WithheldFiles(join(homeFolder(worker.env), 'withheld', idOf(order)));
    this.#ledger = new RemoteLedger(order, database, this.#env);
    this.#place = new Workplace(order, database, folder, this.#env);
    this.#watch = (happening: Happening): void => worker.watch(idOf(order), happening);
  }

  async work(): Promise<Report> {
    const { shift, line, order, worker } = this;
    const { slug } = order;
    const [ledger, watch] = [this.#ledger, this.#watch];
    const { answers, refused } = trustedAnswers(shift.answers, idOf(order), worker);
    const entry = await ledger.fetch(shift.last?.report);
    const held = entry ? null : this.#heldBack(answers, refused);
    if (held) return held;

    await this.#place.clone();
    const initialChain = entry ? new Chain(this.database, entry) : this.#as(this.signer).enrol(slug);
    const screen = await this.#place.setUp(initialChain, line.signal);
    this.#screen = screen;
    if (entry) await this.#takeOver(initialChain, screen, answers);
    else {
      const failure = await sign(this.#as(this.signer), { slug, watch, consent: async () => {} }).then(
        () => null,
        (error) => turnedDown(error instanceof Refusal ? redactRefusal(error, this.#env) : error, shift),
      );
      if (failure) return failure;
    }
    const project = this.#as(this.signer);
    const chain = project.enrol(slug);
    if (shift.stop) chain.execute({ type: 'stop', cause: shift.stop }, runtime());
    const goal = await openGoal(project, slug);
    this.describeClone = (): Promise<Checkout> => this.#place.describeClone(goal);
    screen.filterIgnored = this.#place.createIgnoreFilter(goal);
    await this.#withheld.beginShift(goal, screen);
    // Temporal must have this shift's public key before anything is signed with it.
    await this.#recordPulse();
    // This push shuts out any worker that is still at it, or fails if that one has got further meanwhile.
    await this.keep(goal);

    const { hash: head } = chain.head();
    // Whoever can push to the ledger can write an approval into it, so only one that is signed in this shift counts.
    chain.execute({ type: 'revoke' }, runtime());
    let outcome = refused;
    for (const answer of entry ? answers : []) {
      outcome = await giveAnswer(this.#as(answer.signer), slug, answer, answer.head === head, watch);
    }
    // A dead worker is no reason to wait for a person: the signed order still stands.
    if (goal.state.standing.reason === 'interrupted' && !shift.stop) {
      outcome = await giveAnswer(
        this.#as(`the order of ${this.signer}`),
        slug,
        { reply: { kind: 'resume' } },
        true,
        watch,
      );
    }
    if (goal.state.standing.status !== 'cancelled') {
      await run(project, {
        slug,
        agent: worker.agent,
        wait: false,
        watch,
        interrupts: () => line.signal,
        keeper: this,
      });
    }
    await this.#withheld.saveFinalFiles(goal, screen);
    await this.keep(goal, await questionOf(project, slug));
    const branchCommit = await this.#place.deliver(goal);
    return { ...this.#createReport(chain, outcome), branchCommit };
  }

  #takeOver(chain: Chain, screen: ExportScreen, answers: Given[]): Promise<void> {
    const { last, stop } = this.shift;
    const { hash, state } = chain.head();
    const isCancelled = answers.some(({ head, reply }) => head === hash && reply.kind === 'cancel');
    return this.#place.adopt(chain.entry, {
      beat: last?.report.checkpoint === this.#ledger.tip ? last.beat : null,
      screen,
      substitutes: this.#ledger.substitutes,
      savedDirectory: this.#withheld.directory,
      signal: this.line.signal,
      runsActions: !isFinal(state.standing) && !isCancelled && (stop === null || answers.length > 0),
    });
  }

  #createReport(chain: Chain, refused: string | null = null): Report {
    const { hash, state } = chain.head();
    const withheld = this.#withheld.describe() ?? this.shift.last?.report.withheld;
    return redactStrings({ ...reportOf(state, hash, this.#ledger.tip, refused), withheld }, this.#env);
  }

  /** Only this shift's state directory knows the secrets that its set-up wrote. */
  redact(text: string): string {
    return redactSecrets(text, this.#env);
  }

  async admit(): Promise<Admission> {
    const { line } = this;
    await line.confirm();
    if (line.signal.aborted) return { ending: halted('stopped', String(line.signal.reason)) };
    return line.isLeaving() ? { ending: standing('ready', 'Its worker has shut down.') } : { within: {} };
  }

  async keep(goal: Goal, question: object | null = null): Promise<void> {
    if (this.line.isLost()) throw createLeaseLostError();
    if (!this.#screen) throw new Error('keep() was called before the set-up.');
    const { chain } = goal;
    await this.#withheld.saveOutwardOutputs(goal);
    const { seq } = chain.head();
    const report = this.#createReport(chain);
    const ledger = this.#ledger;
    await ledger.push(chain, this.#screen, question && redactStrings(question, this.#env));
    this.#kept = { chain, seq, report: { ...report, checkpoint: ledger.tip, signers: [ledger.signer.publicKey] } };
    // Until Temporal has the checkpoint, resetting the ref to an older signed commit would erase an intent unnoticed.
    await this.#recordPulse();
  }

  async #recordPulse(): Promise<void> {
    if (await this.line.confirm()) return;
    if (this.line.isLost()) throw createLeaseLostError();
    throw new Refusal('unavailable', "Temporal could not be reached to record the ledger's checkpoint.", '');
  }

  pulse(): Pulse {
    if (!this.#kept) {
      const { report, beat = null } = this.shift.last ?? {};
      const signers = [...(report?.signers ?? []), this.#ledger.signer.publicKey];
      return { report: updateReport(report, { signers }), beat };
    }
    const { chain, seq, report } = this.#kept;
    // A beat counts from the newest event, so it says nothing about a checkpoint that lacks that event.
    const beat = chain.head().seq === seq ? leaseOn(this.database, chain.entry)?.beat : null;
    return { report, beat: beat ? { unbookedMs: beat.unbookedMs, spend: beat.spend } : null };
  }

  /** A goal that is stopped before it has begun runs no command, not even for its baseline. */
  #heldBack(answers: Given[], refused: string | null): Report | null {
    const { stop, last } = this.shift;
    const kinds = answers.flatMap(({ head, reply }) => (head === '' ? reply.kind : []));
    if (kinds.includes('cancel')) return unbegun(standing('cancelled', 'Cancelled before it began.'));
    const cause = stop ?? (last?.report.reason === 'stopped' && !kinds.includes('resume') ? last.report.detail : null);
    return cause === null ? null : unbegun(halted('stopped', cause), refused);
  }

  #as(signer: string): Project {
    const actor = { kind: 'person', name: signer, channel: 'fleet' } as const;
    return new Project({ cwd: this.#place.root, env: this.#env, channel: 'fleet', actor }, this.database);
  }
}
