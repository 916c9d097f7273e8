import type { ToolObserver } from '../../agents/agent.ts';
import { parseToolInput } from '../../goal/session/tool-input.ts';
import { findProcess, listProcesses } from '../../process/process-table.ts';
import type { Goal } from '../goal.ts';
import { getCommandEffect } from './command-effect.ts';
import { createFinishRecord, createStartRecord, getToolEffect, isBackgroundCall } from './tool-calls.ts';
import { type ToolEffect, TurnLog } from './turn-log.ts';

const TICK_MS = 50;
const TICKS_PER_ORPHAN_SCAN = 10;

/** Writes a driver's tool events to the turn log. */
export class ToolRecorder implements ToolObserver {
  readonly #log: TurnLog;
  readonly #running = new Map<string, ToolEffect>();
  readonly #timer = setInterval(() => this.#tick(), TICK_MS).unref();
  /** The last two ticks. Output that is read now was written after the earlier one, however long this process stalled. */
  #ticks: [number, number] = [Date.now(), Date.now()];
  #tickCount = 0;
  #lastFinishedAt = Date.now();
  /** The id under which processes that outlived their command count as a running call. */
  #orphanCallId: string | null = null;

  constructor(private readonly goal: Goal) {
    this.#log = new TurnLog(goal.database.home, goal.chain.entry.id);
  }

  onStart(id: string, tool: string, input: Record<string, unknown>, at: number = this.#ticks[0]): void {
    const { root } = this.goal;
    const parsed = parseToolInput(tool, input);
    const effect =
      parsed.command === undefined
        ? getToolEffect(root, root, tool, parsed)
        : getCommandEffect(root, root, parsed.command);
    effect.isBackground ||= isBackgroundCall(tool, input);
    this.#running.set(id, effect);
    this.#log.append(createStartRecord(root, id, at, effect));
  }

  onFinish(id: string, at: number = Date.now()): void {
    const effect = this.#running.get(id);
    if (!effect) return;
    this.#running.delete(id);
    this.#lastFinishedAt = at;
    this.#log.append(createFinishRecord(this.goal.root, id, at, effect.paths));
    if (effect.kind !== 'opaque' || this.#orphanCallId || !hasOrphans(this.goal.mark)) return;
    this.#orphanCallId = `orphans of ${id}`;
    this.#log.append(createStartRecord(this.goal.root, this.#orphanCallId, at, { kind: 'opaque', paths: [] }));
  }

  onResult(id: string, tool: string, input: Record<string, unknown>): void {
    if (!this.#running.has(id)) this.onStart(id, tool, input, this.#lastFinishedAt);
    this.onFinish(id);
  }

  onCancel(id: string): void {
    if (this.#running.delete(id)) this.#log.append({ type: 'call_cancelled', id });
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    this.#ticks = [this.#ticks[1], Date.now()];
    if (!this.#orphanCallId || ++this.#tickCount % TICKS_PER_ORPHAN_SCAN !== 0 || hasOrphans(this.goal.mark)) return;
    this.#log.append({ type: 'call_finished', id: this.#orphanCallId, at: Date.now() });
    this.#orphanCallId = null;
  }
}

/** Whether a process that carries `mark` has outlived its parent or the leader of its process group. */
function hasOrphans(mark: string): boolean {
  // Only Linux gives start times as numbers. Elsewhere none counts as older.
  const ownStart = process.platform === 'linux' ? Number(findProcess(process.pid)?.startedAt) : Number.NaN;
  const marked = listProcesses().filter((other) => !(Number(other.startedAt) < ownStart) && other.hasMark(mark));
  const pids = new Set([process.pid, ...marked.map(({ pid }) => pid)]);
  return marked.some(({ parent, group }) => !pids.has(parent) || !pids.has(group));
}
