import { type Gauge, readMeter, startMeter } from '../../agents/transcripts.ts';
import type { Actor } from '../../goal/machine/events.ts';
import { type Binding, tokensOf } from '../../goal/session/binding.ts';
import { isPursued } from '../../goal/session/decide.ts';
import type { SessionCommand } from '../../goal/session/session.ts';
import type { Standing } from '../../goal/state/standing.ts';
import { halted } from '../../goal/state/standing.ts';
import type { GoalState } from '../../goal/state/state.ts';
import type { ConversationFiles } from '../../ledger/conversations.ts';
import { appendBaseline, recordAttribution, startTurnLog } from '../attribution/attribute-turn.ts';
import type { Goal } from '../goal.ts';
import { writeTrail } from '../history/trail.ts';
import { scopeTrespass, summariseChanges } from '../proof/aftermath.ts';
import { backUpExcludedFiles, scanAfterTurn } from '../proof/excluded-files.ts';
import { discardCopiesIfFinal } from '../proof/site.ts';
import { runtime } from '../runner.ts';
import { bindingOf } from './binding.ts';
import { withOpenTurn } from './use.ts';

/** A goal in the conversation that holds it. The host runs the agent, so this only keeps the books of its turns. */
export class HostedGoal {
  constructor(
    readonly goal: Goal,
    readonly files: ConversationFiles,
    readonly gauge: Gauge,
  ) {}

  get state(): GoalState {
    return this.goal.state;
  }

  get isPursued(): boolean {
    return isPursued(this.state, Date.now());
  }

  /** With what the open turn has used so far. */
  get binding(): Binding {
    return withOpenTurn(this.gauge, this.files, bindingOf(this.goal));
  }

  execute(command: SessionCommand, actor: Actor = runtime()): GoalState {
    const state = this.goal.chain.execute({ ...command, killSwitch: this.goal.killSwitch }, actor);
    writeTrail(this.goal);
    discardCopiesIfFinal(this.goal);
    return state;
  }

  suspend(standing: Standing, actor?: Actor): void {
    this.execute({ type: 'suspend_session', standing }, actor);
  }

  /** What changed since the last booking is taken for a person's work. `snapshot` is one that was only just taken. */
  async beginTurn(snapshot?: string): Promise<void> {
    if (!this.isPursued) return;
    this.goal.recordSecrets();
    this.execute({ type: 'begin_session_turn', snapshot: snapshot ?? (await this.goal.snapshots.take()) });
    if (!this.isPursued) return;
    await backUpExcludedFiles(this.goal, this.state.snapshot);
    await startTurnLog(this.goal, '', this.state.snapshot);
    this.files.remove('wrapped-up');
    this.files.write('turn', { since: Date.now(), meter: this.files.turn?.meter ?? startMeter(this.gauge) });
  }

  /** Records the time, tokens and changes since the last booking. The turn stays open. */
  async book({ judged = false, until = Date.now() } = {}): Promise<void> {
    const { goal, files, gauge } = this;
    const before = this.state.snapshot;
    const snapshot = await goal.snapshots.take();
    const { attribution, agentPaths: paths } = await recordAttribution(goal, {
      turnId: '',
      from: before,
      to: snapshot,
    });
    if (attribution) await appendBaseline(goal, '');
    const { scopedPaths } = await scanAfterTurn(goal, 'agent', paths);
    goal.database.transaction(() => {
      const turn = files.turn ?? { since: until, meter: startMeter(gauge) };
      const meter = readMeter(gauge, turn.meter);
      const spend = { tokens: tokensOf(meter, bindingOf(goal).countsCached), microUsd: null };
      const ms = Math.max(0, Math.round(until - turn.since));
      this.execute({
        type: 'book_session_work',
        work: { ms, spend, snapshot, changed: summariseChanges(paths), attribution, judged },
      });
      if (files.turn)
        files.write('turn', {
          since: Math.max(Date.now(), turn.since + 1),
          meter: { ...meter, fresh: meter.fresh && 0, cached: 0 },
        });
    });
    const trespass = scopeTrespass(goal, {}, [...paths, ...scopedPaths]);
    if (trespass) this.suspend(halted('scope', trespass));
  }

  /** Books a turn that never reported its end, as far as its last sign of work. Says whether its user interrupted it. */
  async settleOpenTurn(): Promise<boolean> {
    const { turn, lastResultAt } = this.files;
    if (!turn) return false;
    await this.book({ until: lastResultAt });
    const wasInterrupted = this.files.turn?.meter.interrupted ?? false;
    this.closeTurn();
    return wasInterrupted;
  }

  /** After a runner has had the goal, and has booked that time itself. */
  restartClock(): void {
    const { turn } = this.files;
    if (turn) this.files.write('turn', { ...turn, since: Date.now() });
  }

  closeTurn(): void {
    this.files.remove('turn', 'reading', 'asked');
  }
}
