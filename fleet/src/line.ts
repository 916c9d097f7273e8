import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@temporalio/activity';
import { ActivityCancelledError, ActivityNotFoundError, type Client } from '@temporalio/client';
import type { Line, Pulse } from '../../src/operations/fleet/protocol.ts';

export const BEAT_MS = 1000;

/** A shift's heartbeats, and what the server says in return. */
export class ActivityLine implements Line {
  readonly #ending = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #source: () => Pulse | null;
  #isLost = false;

  constructor(
    private readonly context: Context,
    private readonly client: Client,
    private readonly leave: AbortSignal,
    last: Pulse | null,
  ) {
    this.#source = (): Pulse | null => last;
    this.#timer = setInterval(() => context.heartbeat(this.pulse), BEAT_MS);
    context.cancellationSignal.addEventListener('abort', () =>
      this.#end(!context.cancellationDetails?.cancelRequested),
    );
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  get pulse(): Pulse | null {
    return this.#source();
  }

  isLost(): boolean {
    return this.#isLost;
  }

  isLeaving(): boolean {
    return this.leave.aborted;
  }

  pulseWith(source: () => Pulse | null): void {
    this.#source = source;
  }

  /** The usual heartbeat is sent some time later, if at all. This one is answered, so no effect starts where a stop could not be seen. */
  async confirm(): Promise<boolean> {
    for (; !this.#isLost; await sleep(BEAT_MS)) {
      try {
        // This replaces any older heartbeat that the SDK is throttling, which would overwrite the confirmed one.
        this.context.heartbeat(this.pulse);
        await this.client.activity.heartbeat(this.context.info.taskToken, this.pulse);
        return true;
      } catch (error) {
        // The server records the details of a heartbeat that it answers with a cancellation.
        const isCancelled = error instanceof ActivityCancelledError;
        if (isCancelled || error instanceof ActivityNotFoundError) this.#end(!isCancelled);
        if (this.signal.aborted || this.isLeaving()) return isCancelled;
      }
    }
    return false;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #end(isLost: boolean): void {
    this.#isLost ||= isLost;
    this.#ending.abort('Stopped through the fleet.');
  }
}
